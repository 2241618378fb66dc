/* Tuned triangle counting against the verifier, on graphs that take each of its ways. */
#include <stdlib.h>

#include "engine/algorithms/triangles/explain_tuned.h"
#include "engine/algorithms/triangles/triangles.h"
#include "engine/input/input.h"
#include "tests/support/bands.h"
#include "tests/support/seeded.h"

/* With and without each vertex's count, which are different kernels. Frees the graph. */
static uint64_t verified(const Device *device, Graph graph) {
    Failure failure = {0};
    RunSetup setup = {.device = device, .kernel = KERNEL_TUNED};
    TrianglesResult each = {0}, bare = {0};
    assert_succeeded(triangles_compute(&setup, &graph, true, &each, &failure) &&
                         triangles_verify(&graph, &each, &failure) &&
                         triangles_compute(&setup, &graph, false, &bare, &failure),
                     &failure);
    assert_int_equal(bare.report.kernel, KERNEL_TUNED);
    assert_int_equal(bare.triangles, each.triangles);
    triangles_free(&each);
    graph_free(&graph);
    return bare.triangles;
}

static void agrees_with_a_recount_at_awkward_sizes(void **state) {
    static const uint32_t sizes[] = {0, 1, 2, 3, 15, 16, 17, 33, 127, 129, 256, 257, 601};
    static const int percents[] = {0, 1, 15, 100};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (size_t p = 0; p < sizeof percents / sizeof *percents; p++) {
            uint64_t n = sizes[s];
            GraphRecipe recipe = {sizes[s], percents[p], s % 2, 1, 1, 0};
            uint64_t found = verified(device_of(state), seeded_graph(recipe, s + p));
            if (percents[p] == 100)
                assert_int_equal(found, n * (n - 1) * (n - 2) / 6);
        }
}

static const Band flat = {66011, 4, 0}, beyond_the_hubs = {70002, 4, 3};

static void agrees_on_large_graphs_of_every_kind(void **state) {
    const Band bands[] = {flat, beyond_the_hubs, {12000, 40, 0}, {9000, 2, 12}, {40000, 0, 2}};
    for (size_t b = 0; b < sizeof bands / sizeof *bands; b++)
        assert_true(verified(device_of(state), band_graph(bands[b], b)) > 10000);
    assert_int_equal(verified(device_of(state), band_graph((Band){70000, 0, 1}, 1)), 0);
}

/* On a GPU these are searched by teams of lanes, without ranks and with them. */
static void agrees_where_lists_are_long(void **state) {
    for (uint32_t centers = 0; centers < 2; centers++)
        assert_true(verified(device_of(state), band_graph((Band){67000, 64, centers}, 1)) > 1e7);
}

/* Each of `large` vertices is joined to all of `small`, which are also joined in pairs. */
static Graph two_sides(uint32_t small, uint32_t large) {
    size_t room = (size_t)small * (large + 1);
    Graph graph = {.vertex_count = small + large,
                   .from = calloc(room, sizeof *graph.from),
                   .to = calloc(room, sizeof *graph.to),
                   .weight = calloc(room, sizeof *graph.weight)};
    if (!graph.from || !graph.to || !graph.weight)
        abort();
    for (uint32_t from = 0; from < small; from++)
        for (uint32_t i = from % 2; i <= large; i++) {
            graph.from[graph.edge_count] = from;
            graph.to[graph.edge_count++] = i ? small + i - 1 : from + 1;
        }
    return graph;
}

/* On a GPU, lists of 1,200 often overflow a block's tile, and those of 3,300 never fit one. */
static void agrees_where_lists_overflow_a_tile(void **state) {
    for (uint32_t small = 1200; small <= 3300; small += 2100)
        assert_int_equal(verified(device_of(state), two_sides(small, small + 100)),
                         small / 2 * (small + 100));
}

static void agrees_with_the_longest_rows(void **state) {
    assert_int_equal(ranked_hubs(8400000), TRIANGLES_MAX_HUBS);
    assert_true(verified(device_of(state), band_graph((Band){8400000, 2, 1}, 1)) > 1e7);
}

static uint64_t verified_input(const Device *device, const char *name) {
    Input input;
    Failure failure = {0};
    assert_succeeded(input_open_graph(name, &(InputOptions){0}, &input, &failure), &failure);
    Graph graph = input.graph;
    input.graph = (Graph){0};
    input_free(&input);
    return verified(device, graph);
}

static void agrees_on_a_skewed_graph(void **state) {
    assert_true(verified_input(device_of(state), "rmat:13") > 100000);
}

static void agrees_on_public_graphs(void **state) {
    const Device *device = device_of(state);
    assert_int_equal(verified_input(device, suite_shared("data/graphs/wiki-Vote.txt")), 608389);
    assert_int_equal(verified_input(device, suite_shared("data/graphs/ca-GrQc.txt")), 48260);
    assert_int_equal(verified_input(device, suite_shared("data/graphs/facebook_combined.txt.gz")),
                     1612010);
}

/* The phases of a run as bits, and in `*merged` the triangles whose middle corner is no hub. */
static unsigned phases_of(Band band, uint64_t *merged) {
    Graph graph = band_graph(band, 1);
    Timeline *timeline = started("triangles", (Job){.graph = &graph, .kernel = KERNEL_TUNED}, 0);
    unsigned phases = 0;
    RankedFrame frame = {0};
    for (int64_t number = 0; frame.phase != RANKED_TOTAL; number++) {
        frame = ranked_frame(frame_at(timeline, number));
        assert_true(ranked_check(frame.frame));
        phases |= 1U << frame.phase;
    }
    uint64_t all = *merged = 0;
    for (uint32_t rank = 0; rank < frame.data.n; rank++) {
        all += frame.data.middle_triangles[rank];
        *merged += rank >= frame.data.hubs ? frame.data.middle_triangles[rank] : 0;
    }
    assert_int_equal(all, *frame.data.total);
    timeline_close(timeline);
    graph_free(&graph);
    return phases;
}

static void each_kind_of_graph_takes_its_own_way(void **state) {
    (void)state;
    const unsigned all = (2U << RANKED_TOTAL) - 1;
    uint64_t merged;
    assert_int_equal(phases_of((Band){100, 5, 1}, &merged), all & ~(1U << RANKED_MERGE));
    assert_int_equal(phases_of(beyond_the_hubs, &merged), all);
    assert_true(merged > 1000);
    assert_int_equal(phases_of(flat, &merged), 1U << RANKED_START | 1U << RANKED_DEGREE |
                                                   1U << RANKED_CLASSIFY | 1U << RANKED_LISTS |
                                                   1U << RANKED_MERGE | 1U << RANKED_TOTAL);
}

static void frames_are_equal_on_both_devices(void **state) {
    (void)state;
    const Band bands[] = {{1, 0, 0}, {33, 32, 0}, {700, 300, 2}, flat, beyond_the_hubs};
    for (size_t b = 0; b < sizeof bands / sizeof *bands; b++) {
        Graph graph = band_graph(bands[b], b);
        assert_twin_agrees("triangles", (Job){.graph = &graph, .kernel = KERNEL_TUNED});
        graph_free(&graph);
    }
}

SUITE(ON_BOTH_DEVICES(agrees_with_a_recount_at_awkward_sizes),
      ON_BOTH_DEVICES(agrees_on_large_graphs_of_every_kind), ON_GPU(agrees_where_lists_are_long),
      ON_GPU(agrees_where_lists_overflow_a_tile), ON_GPU(agrees_with_the_longest_rows),
      ON_BOTH_DEVICES(agrees_on_a_skewed_graph), ON_BOTH_DEVICES(agrees_on_public_graphs),
      cmocka_unit_test(each_kind_of_graph_takes_its_own_way),
      ON_GPU(frames_are_equal_on_both_devices))
