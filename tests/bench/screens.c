/* How quickly the screens answer, timed from outside: from starting the program or pressing a key
 * until a terminal emulator on a pseudo-terminal holds the new screen.
 *
 *     screens [auto|gpu|cpu] [GRAPH]    GRAPH is the large one: rome99.gr of the shared data
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/pty.h"
#include "tui/term/terminal.h"

enum { STARTS = 15, STEPS = 12, ANIMATED_STEPS = 3, PAUSE_SECONDS = 2 };

static const char *device = "auto";

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *what, int width, int height, double *seconds, int count) {
    qsort(seconds, (size_t)count, sizeof *seconds, ascending);
    printf("%-42s %3dx%-3d median %6.1f ms   worst %6.1f ms of %d\n", what, width, height,
           seconds[count / 2] * 1e3, seconds[count - 1] * 1e3, count);
}

static void time_menu(int width, int height) {
    double seconds[STARTS];
    for (int i = 0; i < STARTS; i++) {
        double start = terminal_now();
        Pty *pty = PTY(width, height, "--device", device);
        pty_wait(pty, "q quit");
        seconds[i] = terminal_now() - start;
        pty_finish(pty, "q");
    }
    report("menu", width, height, seconds, STARTS);
}

/* The launch number is below the picture, so it arrives after it. */
static void time_steps(Pty *pty, int from, int direction, double *seconds, int count) {
    for (int i = 0; i < count; i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "launch %d of", from + direction * (i + 1));
        pty_wait_idle(pty);
        double start = terminal_now();
        pty_send(pty, direction > 0 ? "n" : "p");
        pty_wait(pty, expected);
        seconds[i] = terminal_now() - start;
    }
}

static void time_both_ways(Pty *pty, const char *what, int width, int height, int count) {
    double seconds[STEPS];
    char label[96];
    time_steps(pty, 0, 1, seconds, count);
    snprintf(label, sizeof label, "%s, forwards", what);
    report(label, width, height, seconds, count);
    time_steps(pty, count, -1, seconds, count);
    snprintf(label, sizeof label, "%s, back", what);
    report(label, width, height, seconds, count);
}

/* At the top speed nothing is animated, so the first drawing is the whole change. */
static Pty *time_run(const char *algorithm, const char *input, int width, int height, int count) {
    const char *slash = strrchr(input, '/');
    char what[64];
    Pty *pty = PTY(width, height, "watch", algorithm, input, "--device", device);
    pty_wait(pty, "launch 0 of");
    pty_send(pty, ">>>>");
    snprintf(what, sizeof what, "%s %.24s", algorithm, slash ? slash + 1 : input);
    time_both_ways(pty, what, width, height, count);
    return pty;
}

static double processor_seconds(const Pty *pty) {
    clockid_t clock;
    struct timespec used = {0};
    if (!clock_getcpuclockid(pty_process(pty), &clock))
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void time_pause(Pty *pty) {
    const char *screen = pty_wait_idle(pty);
    printf("%.*s\n", (int)strcspn(screen, "\n"), screen);
    double before = processor_seconds(pty);
    long wake_ups = pty_wake_ups(pty);
    sleep(PAUSE_SECONDS);
    printf("paused for %d s: %.2f ms of processor time, %ld wake-ups\n", PAUSE_SECONDS,
           (processor_seconds(pty) - before) * 1e3, pty_wake_ups(pty) - wake_ups);
}

int main(int argc, char **argv) {
    const char *shared = getenv("WARPWALK_SHARED");
    char large[4096];
    snprintf(large, sizeof large, "%s/data/graphs/rome99.gr", shared ? shared : "../shared");
    if (argc > 1)
        device = argv[1];
    if (argc > 2)
        snprintf(large, sizeof large, "%s", argv[2]);
    suite_scratch(""); /* so that no saved game is offered */
    setvbuf(stdout, NULL, _IOLBF, 0);
    time_menu(80, 24);
    time_menu(200, 50);
    Pty *pty = time_run("apsp", "geometric:256", 80, 24, STEPS);
    pty_send(pty, "<<<<");
    time_both_ways(pty, "the same, as its animation starts", 80, 24, ANIMATED_STEPS);
    time_pause(pty);
    time_run("apsp", "geometric:256", 200, 50, STEPS);
    time_run("mst", "geometric:256", 200, 50, STEPS);
    pty = time_run("triangles", "geometric:256", 200, 50, 4);
    if (access(large, R_OK))
        printf("%s is not there\n", large);
    else
        pty = time_run("apsp", large, 200, 50, STEPS);
    return pty_finish(pty, "q");
}
