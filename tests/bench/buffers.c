/* How quickly the viewer answers on a large buffer and on a long trace, timed through a terminal.
 * It records itself to make them.
 *
 *     buffers [MEGABYTES]    of floats, 400 unless given
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/record/warpwalk.h"
#include "tests/support/program.h"
#include "tests/support/pty.h"
#include "tui/term/terminal.h"

enum { COLUMNS = 10000, LAUNCHES = 10000, SMALL = 4096 };

static int large_program(size_t rows) {
    size_t count = rows * COLUMNS;
    float *values = malloc(count * sizeof *values);
    if (!values)
        return 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % COLUMNS / 100 + i / COLUMNS % 500); // NOLINT: whole numbers
    warpwalk_buffer("large", values, WARPWALK_F32, rows, COLUMNS);
    warpwalk_step("rest");
    values[count / 2] = -1;
    warpwalk_step("poke");
    values[count - 1] = NAN;
    warpwalk_step("spoil");
    warpwalk_buffer("large", NULL, WARPWALK_F32, 0, 0);
    free(values);
    return 0;
}

static int long_program(void) {
    static float values[SMALL];
    warpwalk_buffer("small", values, WARPWALK_F32, 1, SMALL);
    for (int launch = 1; launch <= LAUNCHES; launch++) {
        for (int i = 0; i < SMALL; i++)
            values[i] = launch == LAUNCHES && i == SMALL - 1 ? NAN : (float)((launch + i) % 100);
        warpwalk_step("turn");
    }
    return 0;
}

static Pty *record_and_open(const char *self, const char *kind, const char *rows) {
    const char *path = suite_scratch("bench.wwt");
    assert_status(RUN("record", "-o", path, "--", self, kind, rows), 0);
    Pty *pty = PTY(200, 50, "replay", path);
    pty_wait(pty, "launch 0 of");
    return pty;
}

/* Until `answer` shows, and then until `whole` does. */
static void time_keys(Pty *pty, const char *what, const char *keys, const char *answer,
                      const char *whole) {
    double start = terminal_now();
    pty_ask(pty, keys, answer);
    printf("%-56s %7.1f ms", what, (terminal_now() - start) * 1e3);
    if (whole) {
        pty_wait(pty, whole);
        pty_wait_gone(pty, "counting");
        printf(", every cell counted at %.0f ms", (terminal_now() - start) * 1e3);
    }
    putchar('\n');
    pty_wait_idle(pty);
}

int main(int argc, char **argv) {
    if (argc == 3)
        return strcmp(argv[1], "long") ? large_program(strtoul(argv[2], NULL, 10)) : long_program();
    long megabytes = argc > 1 ? strtol(argv[1], NULL, 10) : 400;
    char rows[32];
    snprintf(rows, sizeof rows, "%ld", megabytes * 1000000 / COLUMNS / (long)sizeof(float));
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%ld MB of floats, 200x50\n", megabytes);
    Pty *pty = record_and_open(argv[0], "large", rows);
    time_keys(pty, "first launch, read from the file", "n", "launch 1 of", "mean");
    time_keys(pty, "next launch, which changes one cell", "n", "launch 2 of", "1 cell of large");
    time_keys(pty, "go to a cell", ":7,7\r", "large[7][7] =", NULL);
    time_keys(pty, "zoom in, and move", "+:8,8\r", "large[8][8] =", NULL);
    time_keys(pty, "search every cell in vain", "/-5\r", "No cell", NULL);
    pty_send(pty, "\r");
    time_keys(pty, "run until a NaN appears", "u" SEND_DOWN "\r", "] = NaN", "1 cell of large");

    printf("%d launches, each changing all of %d floats\n", LAUNCHES, SMALL);
    pty = record_and_open(argv[0], "long", rows);
    time_keys(pty, "first launch, and the whole history of a cell", "n", "10,000 changes", NULL);
    time_keys(pty, "run until this cell changes", "}", "launch 2 of", NULL);
    time_keys(pty, "run until a NaN appears, in the last launch", "u" SEND_DOWN "\r", "] = NaN",
              NULL);
    return pty_finish(pty, "q");
}
