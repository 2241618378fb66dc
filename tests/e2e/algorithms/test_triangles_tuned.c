/* The view of tuned triangle counting. The numbers follow from graphs/samples/ by hand. */
#include <string.h>

#include "engine/input/input.h"
#include "tests/support/program.h"
#include "tests/support/view_checks.h"
#include "tests/support/watching.h"
#include "tui/algorithms/table.h"

static Pty *start(int width, int height, const char *input) {
    Pty *pty =
        PTY(width, height, "watch", "triangles", input, "--device", "cpu", "--kernel", "tuned");
    watching_expect(pty, "", "launch 0 of");
    watching_expect(pty, ">>>>", " max ");
    return pty;
}

static void explains_each_launch(void **state) {
    (void)state;
    Pty *pty = start(80, 24, "friends");
    watching_expect(pty, "n", "The busiest is Dev, with 6 edges. Dev has degree 6.");
    watching_expect(pty, "n", "The 11 vertices have 5 keys. Dev has degree 6 and key 249.");
    watching_expect(pty, "n", "moved from place 3 to place 0.");
    watching_expect(pty, "n", "Ada 6 252 3");
    watching_expect(pty, "n", "Ada→Ben points from rank 6 to rank 2.");
    watching_expect(pty, "n", "Ada→Ben was arc 0, and is now arc 10.");
    watching_expect(pty, "n", "Degrees reach 6, and the longest list has 3.");
    watching_expect(pty, "n", "11 hubs make 7 tasks. Ada→Cleo is one of 2 arcs");
    assert_contains(watching_expect(pty, "n", "20 arcs became 10 words."), "word: 0000 000d");
    const char *screen = watching_expect(pty, "n", "10 ANDs, in place of 11 look-ups, found 9");
    assert_contains(screen, "Ada: ■·■■····");
    assert_contains(screen, "Cleo: ■·■·····");
    assert_contains(screen, "AND: △·△·····");
    assert_contains(screen, "Ada→Cleo found 2 triangles with 1 AND. A merge takes 2 steps.");
    watching_expect(pty, "n", "The graph has 9 triangles, and Dev is a corner of 5.");
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void the_cursor_goes_along_rows_and_columns(void **state) {
    (void)state;
    Pty *pty = start(100, 30, "friends");
    watching_expect(pty, "g4\r", "Dev has degree 6 and rank 0.");
    watching_expect(pty, "j", "Eve has degree 5 and rank 1.");
    watching_expect(pty, "fg10\r", "Ada→Cleo found");
    watching_expect(pty, SEND_DOWN, "Kit→Cleo needs no work: Kit's list");
    watching_expect(pty, SEND_RIGHT, "Kit→Jo found 0 triangles with 1 AND.");
    watching_expect(pty, "c", "Ben→Eve found 1 triangle with 1 AND.");
    watching_click(pty, "Gus · ■", 6);
    watching_expect(pty, "", "Gus→Eve needs no work");
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void turns_the_pages_of_a_long_list(void **state) {
    (void)state;
    Pty *pty = start(80, 24, "complete:40");
    watching_expect(pty, "g10\r", "39→38 found 38 triangles with 3 ANDs. A merge takes 38 steps.");
    assert_null(strstr(watching_expect(pty, "", "words 1–1 of 3"), "32–47"));
    assert_contains(watching_expect(pty, "WW", "32–47"), "AND: △△△△△△··");
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void says_why_a_flat_graph_is_not_ranked(void **state) {
    (void)state;
    Pty *pty = start(80, 24, "grid:257");
    watching_expect(pty, "g3\r", "degrees reach only 4, so ranking and sorting would cost more");
    watching_expect(pty, "n", "Merging: 131,584 arcs, a thread each");
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void replays_a_trace_whose_words_are_not_padded(void **state) {
    (void)state;
    Pty *pty = PTY(80, 24, "replay", "tests/fixtures/triangles-1.wwt");
    watching_expect(pty, "", "launch 0 of");
    watching_expect(pty, ">>>>g6\r", "a radix sort puts the arcs in order");
    assert_contains(watching_expect(pty, "g9\r", "20 arcs became 10 words."), "word: 0000 000d");
    watching_expect(pty, "n", "Ada→Cleo found 2 triangles with 1 AND.");
    assert_int_equal(pty_finish(pty, "q"), 0);
}

static void check_each(const char *const *names, ViewCheck *check) {
    for (Input input; *names; input_free(&input)) {
        Failure failure = {0};
        assert_succeeded(input_open_graph(*names++, &(InputOptions){0}, &input, &failure),
                         &failure);
        view_check(&triangles_tuned_view, (Job){.graph = &input.graph, .kernel = KERNEL_TUNED},
                   check);
    }
}

static void survives_any_size_and_any_keys(void **state) {
    (void)state;
    check_each(
        (const char *[]){"friends", "complete:40", "rmat:7", program_file("loop.txt", "a a\n"),
                         program_file("edge.txt", "an_uncommonly_long_vertex_name b\n"), NULL},
        view_survives_meddling);
}

static void captions_fit_and_come_back_the_same(void **state) {
    (void)state;
    const char *const names[] = {"friends", "wheel", "metro", "villages", "rmat:10", NULL};
    check_each(names, view_captions_fit);
    check_each((const char *[]){"friends", "rmat:7", NULL}, view_is_the_same_going_back);
}

static void draws_what_a_wrong_kernel_wrote(void **state) {
    (void)state;
    check_each((const char *[]){"friends", "complete:20", "rmat:7", NULL},
               view_draws_spoilt_frames);
}

SUITE(cmocka_unit_test(explains_each_launch),
      cmocka_unit_test(the_cursor_goes_along_rows_and_columns),
      cmocka_unit_test(turns_the_pages_of_a_long_list),
      cmocka_unit_test(says_why_a_flat_graph_is_not_ranked),
      cmocka_unit_test(replays_a_trace_whose_words_are_not_padded),
      cmocka_unit_test(survives_any_size_and_any_keys),
      cmocka_unit_test(captions_fit_and_come_back_the_same),
      cmocka_unit_test(draws_what_a_wrong_kernel_wrote))
