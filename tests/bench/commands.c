/* Whole commands on a graph as text, from start to exit: bench/commands [--wc] FILE...
 *
 * For each file, the times and peak memory of mst and triangles, each the median of three runs.
 * After --wc, also reading it on one core beside `wc -w`. It runs the warpwalk in the folder above
 * its own. */
#include <jansson.h>
#include <libgen.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/input/input.h"

typedef struct {
    double seconds, peak_bytes;
    json_t *line; /* NULL if it printed no JSON */
} Ending;

static Ending run(const char *const *words) {
    FILE *output = tmpfile();
    double start = omp_get_wtime();
    pid_t child = output ? fork() : -1;
    if (!child) {
        dup2(fileno(output), STDOUT_FILENO);
        execvp(words[0], (char **)words);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status) {
        fprintf(stderr, "%s %s failed\n", words[0], words[1]);
        exit(1);
    }
    Ending ending = {omp_get_wtime() - start, 1024.0 * (double)usage.ru_maxrss, NULL};
    rewind(output);
    ending.line = json_loadf(output, 0, NULL);
    fclose(output);
    return ending;
}

enum { RUNS = 3 };

static double median(const double values[RUNS]) {
    return fmax(fmin(values[0], values[1]), fmin(fmax(values[0], values[1]), values[2]));
}

static void time_command(const char *program, const char *command, const char *key,
                         const char *path) {
    double whole[RUNS], read[RUNS], transfer[RUNS], compute[RUNS], peak[RUNS], edges, answer;
    const char *device, *kernel;
    Ending ending = {0};
    for (int i = 0; i < RUNS; i++) {
        json_decref(ending.line);
        ending = run((const char *[]){program, command, path, "--json", NULL});
        whole[i] = ending.seconds;
        peak[i] = ending.peak_bytes;
        if (json_unpack(ending.line, "{ss ss sF sF s{sF sF sF}}", "device", &device, "kernel",
                        &kernel, "edges", &edges, key, &answer, "seconds", "read", &read[i],
                        "transfer", &transfer[i], "compute", &compute[i]))
            exit(1);
    }
    printf("  %-9s %4.0f ms (read %.0f, transfer %.1f, compute %.2f), %5.0f MB, %4.1f B an edge; "
           "%s %.0f; %s, %s\n",
           command, median(whole) * 1e3, median(read) * 1e3, median(transfer) * 1e3,
           median(compute) * 1e3, median(peak) / 1e6, median(peak) / edges, key, answer, kernel,
           device);
    json_decref(ending.line);
}

/* In a process of its own, whose memory the later ones do not inherit. */
static int read_on_one_core(const char *path) {
    Input input;
    Failure failure = {0};
    omp_set_num_threads(1);
    return !input_open_graph(path, &(InputOptions){.no_coordinates = true}, &input, &failure);
}

/* Which locale makes wc faster depends on its version. */
static void time_reading(const char *self, const char *path) {
    static const char *const locales[] = {"LC_ALL=C.UTF-8", "LC_ALL=C"};
    double ours = run((const char *[]){self, "--read", path, NULL}).seconds;
    printf("  one core  %5.2f s\n", ours);
    for (int i = 0; i < 2; i++) {
        double theirs = run((const char *[]){"env", locales[i], "wc", "-w", path, NULL}).seconds;
        printf("  wc -w     %5.2f s, %.1f times as long, with %s\n", theirs, theirs / ours,
               locales[i]);
    }
}

int main(int argc, char **argv) {
    if (argc == 3 && !strcmp(argv[1], "--read"))
        return read_on_one_core(argv[2]);
    char program[4096];
    snprintf(program, sizeof program, "%s", argv[0]);
    char *folder = dirname(program), warpwalk[4200];
    snprintf(warpwalk, sizeof warpwalk, "%s/../warpwalk", folder);
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool with_wc = false;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "--wc")) {
            with_wc = true;
            continue;
        }
        printf("%s\n", argv[i]);
        time_command(warpwalk, "mst", "weight", argv[i]);
        time_command(warpwalk, "triangles", "triangles", argv[i]);
        if (with_wc)
            time_reading(argv[0], argv[i]);
    }
    return 0;
}
