/* Real inputs, watched to the end on a GPU through a terminal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"
#include "tests/support/pty.h"

static void wait_for_launch(Pty *pty, long number) {
    char text[48];
    snprintf(text, sizeof text, "launch %ld of", number);
    pty_wait(pty, text);
}

/* Plays every launch, checks the last caption, and steps back from there. */
static void watch_to_the_end(const char *algorithm, const char *input, const char *result) {
    if (!program_has_gpu())
        skip();
    Pty *pty = PTY(160, 50, "watch", algorithm, input, "--device", "gpu");
    assert_null(strstr(pty_wait(pty, "launch 0 of"), "CPU"));
    pty_send(pty, "n");
    wait_for_launch(pty, 1);
    pty_send(pty, ">>>> ");
    pty_wait(pty, "▶ max");
    pty_wait(pty, "‖ max");
    const char *screen = pty_wait_idle(pty);
    char *end;
    long last = strtol(strstr(strstr(screen, "‖ max"), "launch ") + strlen("launch "), &end, 10);
    assert_int_equal(strtol(end + strlen(" of"), NULL, 10), last);
    assert_contains(screen, result);
    pty_send(pty, "p");
    wait_for_launch(pty, last - 1);
    pty_send(pty, SEND_HOME);
    wait_for_launch(pty, 0);
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void shortest_paths_in_rome(void **state) {
    (void)state;
    watch_to_the_end("apsp", suite_shared("data/graphs/rome99.gr"), "rome99.gr");
}

static void spanning_tree_of_rome(void **state) {
    (void)state;
    watch_to_the_end("mst", suite_shared("data/graphs/rome99.gr"), "rome99.gr");
}

static void triangles_among_friends(void **state) {
    (void)state;
    watch_to_the_end("triangles", suite_shared("data/graphs/facebook_combined.txt.gz"),
                     "1,612,010");
}

static void sorting_1024_floats(void **state) {
    (void)state;
    static char text[1024 * 16];
    uint64_t seed = 1;
    for (int i = 0, length = 0; i < 1024; i++)
        length += sprintf(text + length, "%.3f\n", (double)(suite_random(&seed) % 1000000) / 999);
    watch_to_the_end("sort", program_file("floats.txt", text), "launch 55 of 55");
}

SUITE("tui/whole-runs", cmocka_unit_test(shortest_paths_in_rome),
      cmocka_unit_test(spanning_tree_of_rome), cmocka_unit_test(triangles_among_friends),
      cmocka_unit_test(sorting_1024_floats))
