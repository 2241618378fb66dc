/* The view of tuned triangle counting. The numbers follow from graphs/samples/ by hand. */
#include "engine/input.h"
#include "tests/support/bands.h"
#include "tests/support/program.h"
#include "tests/support/view_checks.h"
#include "tests/support/watching.h"
#include "tui/views/views.h"

static void check_graph(const Graph *graph, ViewCheck *check) {
    view_check(&triangles_tuned_view, (Job){.graph = graph, .kernel = KERNEL_TUNED}, check);
}

static void check_each(const char *const *names, ViewCheck *check) {
    for (Input input; *names; input_free(&input)) {
        Failure failure = {0};
        assert_succeeded(input_open_graph(*names++, &(InputOptions){0}, &input, &failure),
                         &failure);
        check_graph(&input.graph, check);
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

SUITE("tui/views/triangles_tuned", cmocka_unit_test(survives_any_size_and_any_keys),
      cmocka_unit_test(captions_fit_and_come_back_the_same),
      cmocka_unit_test(draws_what_a_wrong_kernel_wrote))
