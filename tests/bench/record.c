/* How fast a program is recorded, and its trace opened: bench/record [device|host]
 *
 * The program changes one word of one buffer at each launch, and times its own launches. */
#include <malloc.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/recorded.h"
#include "tests/support/seeded.h"

enum { SEEKS = 200 };

static void measure_recording(const char *program, int launches, size_t bytes) {
    char count[16], size[24];
    snprintf(count, sizeof count, "%d", launches);
    snprintf(size, sizeof size, "%zu", bytes);
    const Outcome *outcome =
        RECORD("--memory", "64G", recorded_program(program), "poke", count, size);
    if (outcome->status || !strstr(outcome->err, "recorded ")) {
        fputs(outcome->err, stderr);
        exit(STATUS_SYSTEM);
    }
    double seconds = strtod(outcome->out, NULL);
    struct stat file = {0};
    stat(recorded_path(), &file);
    printf("%6d launches over %9s on %s: %7.0f launches/s, %8.2f GB/s, trace of %s\n", launches,
           memory_text((double)bytes).text,
           recorded_query("SELECT value FROM run WHERE name = 'device'"), launches / seconds,
           (double)bytes * launches / seconds / 1e9, memory_text((double)file.st_size).text);
}

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* With the least history, so that no seek is answered from memory. */
static void measure_seeking(void) {
    Failure failure = {0};
    double before = heap_bytes(), start = omp_get_wtime(), sum = 0, worst = 0;
    Timeline *timeline = timeline_open(recorded_path(), 1, &failure);
    assert_succeeded(timeline, &failure);
    int64_t launches = settled(timeline).launches;
    double opening = omp_get_wtime() - start;
    for (uint64_t i = 0, seed = 1; i < SEEKS; i++) {
        int64_t launch = 1 + (int64_t)(suite_random(&seed) % (uint64_t)launches);
        start = omp_get_wtime();
        frame_at(timeline, timeline_find_launch(timeline, launch));
        double seconds = omp_get_wtime() - start;
        sum += seconds;
        worst = seconds > worst ? seconds : worst;
    }
    printf("       opens in %.1f ms; a seek takes %.1f ms, and %.1f ms at worst; heap %s\n",
           opening * 1e3, sum / SEEKS * 1e3, worst * 1e3, memory_text(heap_bytes() - before).text);
    timeline_close(timeline);
}

int main(int argc, char **argv) {
    const char *program = argc > 1 ? argv[1] : "device";
    if (strcmp(program, "device") != 0 && strcmp(program, "host") != 0) {
        fprintf(stderr, "usage: %s [device|host]\n", argv[0]);
        return STATUS_INPUT;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    measure_recording(program, 10000, 64 << 10);
    measure_seeking();
    measure_recording(program, 100, 256 << 20);
    measure_recording(program, 1000, 64 << 10);
    measure_seeking();
    return 0;
}
