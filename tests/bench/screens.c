/* How quickly the screens answer, timed from outside: from starting the program or pressing a key
 * until a terminal emulator on a pseudo-terminal holds the new screen. The exit status is 1 if a
 * median misses its target.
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

enum { STARTS = 15, STEPS = 12, TRIANGLE_STEPS = 6, ANIMATED_STEPS = 3, PAUSE_SECONDS = 2 };
enum { SEARCH_STEPS = 6 };
enum { NO_TARGET, MENU_TARGET = 50, SMALL_TARGET = 16, LARGE_TARGET = 100 }; /* milliseconds */
#define SMALL_GRAPH "geometric:256"

typedef struct {
    const char *algorithm, *input;
    int width, height, steps;
    int forward_target, back_target;
} Trial;

static const char *device = "auto";
static int misses;

static const char *verdict(bool met) {
    misses += !met;
    return met ? "met" : "MISSED";
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *what, const Trial *trial, double *seconds, int target) {
    qsort(seconds, (size_t)trial->steps, sizeof *seconds, ascending);
    double median = seconds[trial->steps / 2] * 1e3;
    printf("%-44s %3dx%-3d median %6.1f ms, worst %6.1f ms of %2d", what, trial->width,
           trial->height, median, seconds[trial->steps - 1] * 1e3, trial->steps);
    if (target)
        printf("   %3d ms %s", target, verdict(median <= target));
    putchar('\n');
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
    report("menu", &(Trial){.width = width, .height = height, .steps = STARTS}, seconds,
           MENU_TARGET);
}

/* The launch number is below the picture, so it arrives after it. */
static void time_steps(Pty *pty, const Trial *trial, bool forwards, const char *manner) {
    const char *slash = strrchr(trial->input, '/');
    double seconds[STEPS];
    char text[96];
    for (int i = 0; i < trial->steps; i++) {
        snprintf(text, sizeof text, "launch %d of", forwards ? i + 1 : trial->steps - 1 - i);
        pty_wait_idle(pty);
        double start = terminal_now();
        pty_ask(pty, forwards ? "n" : "p", text);
        seconds[i] = terminal_now() - start;
    }
    snprintf(text, sizeof text, "%s %.24s, %s%s", trial->algorithm,
             slash ? slash + 1 : trial->input, forwards ? "forwards" : "back", manner);
    report(text, trial, seconds, forwards ? trial->forward_target : trial->back_target);
}

/* At the top speed nothing is animated, so the first drawing is the whole change. */
static Pty *time_run(Trial trial) {
    Pty *pty =
        PTY(trial.width, trial.height, "watch", trial.algorithm, trial.input, "--device", device);
    pty_wait(pty, "launch 0 of");
    pty_send(pty, ">>>>");
    time_steps(pty, &trial, true, "");
    time_steps(pty, &trial, false, "");
    return pty;
}

static double processor_seconds(const Pty *pty) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pty_process(pty), &clock) || clock_gettime(clock, &used))
        fail_msg("cannot read the program's processor time");
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void time_pause(Pty *pty) {
    const char *screen = pty_wait_idle(pty);
    printf("%.*s\n", (int)strcspn(screen, "\n"), screen);
    double used = -processor_seconds(pty);
    long wake_ups = -pty_wake_ups(pty);
    sleep(PAUSE_SECONDS);
    used += processor_seconds(pty);
    wake_ups += pty_wake_ups(pty);
    printf("paused for %d s: %ld wake-ups of our threads; %.2f ms of processor time with CUDA's   "
           "%s\n",
           PAUSE_SECONDS, wake_ups, used * 1e3, verdict(wake_ups == 0));
}

/* Returns whether a GPU did the work. */
static bool time_small_window(void) {
    Trial trial = {"apsp", SMALL_GRAPH, 80, 24, STEPS, SMALL_TARGET, SMALL_TARGET};
    Pty *pty = time_run(trial);
    bool gpu = !strstr(pty_screen(pty), "CPU · plain");
    pty_send(pty, "<<<<");
    trial.steps = ANIMATED_STEPS;
    time_steps(pty, &trial, true, ", animated");
    time_steps(pty, &trial, false, ", animated");
    time_pause(pty);
    return gpu;
}

static void time_sort_and_search(void) {
    time_run((Trial){"sort", "random:1024", 200, 50, STEPS, SMALL_TARGET, SMALL_TARGET});
    time_run((Trial){"sort", "random:1000000", 200, 50, STEPS, SMALL_TARGET, SMALL_TARGET});
    time_run((Trial){"search", "middle", 200, 50, SEARCH_STEPS, SMALL_TARGET, SMALL_TARGET});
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
    time_sort_and_search();
    int target = time_small_window() ? LARGE_TARGET : NO_TARGET;
    if (access(large, R_OK)) {
        printf("%s is not there\n", large);
    } else {
        time_run((Trial){"apsp", large, 200, 50, STEPS, target, NO_TARGET});
        time_run((Trial){"mst", large, 200, 50, STEPS, target, NO_TARGET});
    }
    time_run((Trial){"apsp", SMALL_GRAPH, 200, 50, STEPS, SMALL_TARGET, SMALL_TARGET});
    time_run((Trial){"mst", SMALL_GRAPH, 200, 50, STEPS, SMALL_TARGET, SMALL_TARGET});
    time_run(
        (Trial){"triangles", SMALL_GRAPH, 200, 50, TRIANGLE_STEPS, SMALL_TARGET, SMALL_TARGET});
    return misses > 0;
}
