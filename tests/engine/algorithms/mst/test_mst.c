/* Borůvka's algorithm against Kruskal's, and the explanations of its frames. */
#include "engine/algorithms/mst/explain_tuned.h"
#include "engine/algorithms/mst/mst.h"
#include "engine/input/input.h"
#include "tests/support/seeded.h"

static MstResult verified_with(KernelKind kernel, const Device *device, const Graph *graph) {
    Failure failure = {0};
    MstResult result;
    assert_succeeded(mst_compute(&(RunSetup){.device = device, .kernel = kernel}, graph, true,
                                 &result, &failure) &&
                         mst_verify(graph, &result, &failure),
                     &failure);
    assert_int_equal(result.report.kernel, kernel);
    return result;
}

static MstResult verified(const Device *device, const Graph *graph) {
    return verified_with(KERNEL_PLAIN, device, graph);
}

static void assert_tuned_is_right(const Device *device, const Graph *graph) {
    MstResult result = verified_with(KERNEL_TUNED, device, graph);
    mst_free(&result);
}

static void agrees_with_kruskal_at_awkward_sizes(void **state) {
    static const uint32_t sizes[] = {0, 1, 2, 3, 31, 33, 256, 257, 300};
    static const GraphRecipe kinds[] = {{0, 0, false, 1, 1, 0},
                                        {0, 1, false, 1, 1, 0},
                                        {0, 100, false, 7, 7, 0},
                                        {0, 2, true, -3, 3, 0},
                                        {0, 10, false, -((int64_t)1 << 50), (int64_t)1 << 50, 0},
                                        {0, 3, false, (int64_t)1 << 40, ((int64_t)1 << 40) + 99, 0},
                                        {0, 2, false, INT32_MIN, INT32_MAX, 0}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
            GraphRecipe recipe = kinds[k];
            recipe.vertices = sizes[s];
            Graph graph = seeded_graph(recipe, s * 10 + k);
            MstResult result = verified(device_of(state), &graph);
            mst_free(&result);
            assert_tuned_is_right(device_of(state), &graph);
            graph_free(&graph);
        }
}

static void the_totals_need_no_list_of_edges(void **state) {
    Graph graph = seeded_graph((GraphRecipe){700, 1, false, -((int64_t)1 << 40), 99, 0}, 8);
    MstResult listed = verified(device_of(state), &graph), totals;
    for (KernelKind kernel = KERNEL_PLAIN; kernel <= KERNEL_TUNED; kernel++) {
        Failure failure = {0};
        RunSetup setup = {.device = device_of(state), .kernel = kernel};
        assert_succeeded(mst_compute(&setup, &graph, false, &totals, &failure), &failure);
        assert_null(totals.edges);
        assert_true(totals.weight == listed.weight && totals.edge_count == listed.edge_count &&
                    totals.components == listed.components);
    }
    mst_free(&listed);
    graph_free(&graph);
}

static void a_chain_of_hooks_takes_few_jumps(void **state) {
    enum { EDGES = 40000 };
    static int64_t rows[EDGES][3];
    for (int e = 0; e < EDGES; e++)
        rows[e][0] = e, rows[e][1] = e + 1, rows[e][2] = e;
    Graph graph = listed_graph(EDGES + 1, false, EDGES, (const int64_t(*)[3])rows);
    MstResult result = verified(device_of(state), &graph);
    assert_int_equal(result.rounds, 1);
    assert_int_equal(result.report.launches, 5 + 16);
    mst_free(&result);
    graph_free(&graph);
}

static void tuned_kernels_climb_long_chains_either_way(void **state) {
    enum { EDGES = 40000 };
    static int64_t rows[EDGES][3];
    for (int64_t slope = -1; slope <= 1; slope++) {
        for (int e = 0; e < EDGES; e++)
            rows[e][0] = e, rows[e][1] = e + 1, rows[e][2] = slope * e;
        Graph graph = listed_graph(EDGES + 1, false, EDGES, (const int64_t(*)[3])rows);
        MstResult result = verified_with(KERNEL_TUNED, device_of(state), &graph);
        assert_int_equal(result.report.launches, 4);
        mst_free(&result);
        graph_free(&graph);
    }
}

/* Large enough for threads, and the grid for segments that take a warp several turns. */
static void tuned_kernels_agree_with_kruskal_under_contention(void **state) {
    const char *names[] = {"rmat:13", "complete:400", "geometric:30000", "grid:530"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Input input;
        Failure failure = {0};
        assert_succeeded(input_open_graph(names[i], &(InputOptions){0}, &input, &failure),
                         &failure);
        assert_tuned_is_right(device_of(state), &input.graph);
        for (size_t e = 0; e < input.graph.edge_count; e++) /* codes that tie, and weights too */
            input.graph.weight[e] = (e % 61 ? (int64_t)1 << 38 : 0) + input.graph.weight[e] % 50;
        assert_tuned_is_right(device_of(state), &input.graph);
        input_free(&input);
    }
}

/* One edge lies far from the rest, so that their codes are rounded and tie, or its own is. */
static void tuned_kernels_tell_apart_close_weights_beside_a_distant_one(void **state) {
    for (int k = 0; k < 12; k++) {
        Graph graph = seeded_graph((GraphRecipe){120, k % 3 ? 3 : 50, false, -99, 99, 0}, k);
        graph.weight[k] = (k % 4 ? -1 : 1) * ((int64_t)1 << (30 + 2 * k));
        assert_tuned_is_right(device_of(state), &graph);
        graph_free(&graph);
    }
}

static void codes_keep_the_order_of_weights(void **state) {
    (void)state;
    int64_t last = 0;
    for (int bit = 1; bit <= 60; bit++)
        for (int64_t weight = ((int64_t)1 << bit) - 1; weight <= (int64_t)1 << bit; weight++) {
            assert_true(mst_code(last) <= mst_code(weight) && mst_code(-weight) <= mst_code(-last));
            assert_int_equal(mst_offer_is_exact(mst_offer(mst_code(weight), 0)), weight < 1 << 30);
            assert_int_equal(mst_offer_is_exact(mst_offer(mst_code(-weight), 0)),
                             weight <= 1 << 30);
            last = weight;
        }
}

static void the_verifier_finds_a_wrong_forest(void **state) {
    Graph graph = listed_graph(4, false, 3, (const int64_t[][3]){{0, 1, 1}, {0, 2, 5}, {1, 2, 2}});
    MstResult result = verified(device_of(state), &graph);
    assert_int_equal(result.weight, 3);
    assert_int_equal(result.components, 2);
    result.components = 1;
    assert_false(mst_verify(&graph, &result, &(Failure){0}));
    result.edges[1] = (ForestEdge){0, 2, 5};
    Failure failure = {0};
    assert_false(mst_verify(&graph, &result, &failure));
    assert_string_equal(failure.message,
                        "the forest differs from Kruskal's at the edge from 1 to 2");
    mst_free(&result);
    graph_free(&graph);
}

static void check_choice(const MstFrame *frame, uint32_t vertex) {
    const Graph *graph = frame->graph;
    const uint32_t *color = frame->now.color;
    MstChoice choice = mst_explain(frame, vertex);
    uint32_t lightest = MST_NONE;
    for (uint32_t e = 0; e < graph->edge_count; e++)
        if ((color[graph->from[e]] == choice.color) != (color[graph->to[e]] == choice.color) &&
            !(frame->now.waiting && frame->now.waiting[e]) &&
            (lightest == MST_NONE || graph->weight[e] < graph->weight[lightest]))
            lightest = e;
    assert_int_equal(choice.edge, lightest);
    if (lightest == MST_NONE)
        return;
    assert_int_equal(color[choice.inside], choice.color);
    assert_int_equal(frame->now.parent[choice.color],
                     choice.mutual && choice.color < choice.other_color ? choice.color
                                                                        : choice.other_color);
}

static void every_round_is_explained(void **state) {
    Graph graph = seeded_graph((GraphRecipe){90, 2, true, 1, 30, 0}, 4);
    MstResult result = verified(device_of(state), &graph);
    Timeline *timeline = started("mst", (Job){.graph = &graph}, 0);
    assert_int_equal(settled(timeline).total, result.report.launches);
    assert_int_equal(settled(timeline).rounds, result.rounds);
    MstTotals totals = {0};
    for (int64_t number = 0; number <= result.report.launches; number++) {
        MstFrame frame = mst_frame(frame_at(timeline, number));
        assert_true(mst_check(frame.frame));
        totals = mst_totals(&frame);
        if (frame.phase == MST_CONTRACT)
            assert_int_equal(totals.colors + totals.forest_edges, 90);
        if (frame.phase != MST_HOOK)
            continue;
        assert_int_equal(totals.round_edges, totals.choosers - totals.two_cycles);
        assert_int_equal(totals.moved, totals.round_edges);
        for (uint32_t vertex = 0; vertex < 90; vertex++)
            check_choice(&frame, vertex);
    }
    assert_int_equal(totals.forest_weight, result.weight);
    assert_int_equal(totals.crossing_edges, 0);
    timeline_close(timeline);
    mst_free(&result);
    graph_free(&graph);
}

static void check_tuned_frames(const Graph *graph, bool light_first) {
    MstResult result = verified_with(KERNEL_TUNED, test_device(DEVICE_CPU), graph);
    Timeline *timeline = started("mst", (Job){.graph = graph, .kernel = KERNEL_TUNED}, 0);
    assert_int_equal(settled(timeline).rounds, result.rounds);
    assert_int_equal(settled(timeline).total, 3 * result.rounds + (light_first ? 4 : 1));
    MstTranslation capacity;
    assert_true(mst_translation_open(&capacity, graph));
    MstTotals totals = {0};
    for (int64_t number = 0; number <= result.report.launches; number++) {
        MstFrame frame = mst_frame(frame_at(timeline, number));
        assert_true(mst_check(frame.frame));
        frame.now = frame.before = mst_translate(frame.frame, &capacity);
        totals = mst_totals(&frame);
        if (frame.phase != MST_LINK)
            assert_int_equal(totals.colors + totals.forest_edges, graph->vertex_count);
        for (uint32_t v = 0; frame.phase == MST_LINK && v < graph->vertex_count; v++)
            check_choice(&frame, v);
    }
    assert_int_equal(totals.forest_weight, result.weight);
    assert_int_equal(totals.crossing_edges, 0);
    mst_translation_close(&capacity);
    timeline_close(timeline);
    mst_free(&result);
}

static void every_tuned_round_is_explained(void **state) {
    (void)state;
    for (int percent = 3; percent < 20; percent *= 4) {
        Graph graph = seeded_graph((GraphRecipe){90, percent, false, 1, 30, 0}, 4);
        check_tuned_frames(&graph, percent > 3);
        graph_free(&graph);
    }
}

SUITE(ON_BOTH_DEVICES(agrees_with_kruskal_at_awkward_sizes),
      ON_BOTH_DEVICES(the_totals_need_no_list_of_edges),
      ON_BOTH_DEVICES(a_chain_of_hooks_takes_few_jumps),
      ON_BOTH_DEVICES(tuned_kernels_climb_long_chains_either_way),
      ON_BOTH_DEVICES(tuned_kernels_agree_with_kruskal_under_contention),
      ON_BOTH_DEVICES(tuned_kernels_tell_apart_close_weights_beside_a_distant_one),
      cmocka_unit_test(codes_keep_the_order_of_weights),
      cmocka_unit_test(every_tuned_round_is_explained),
      cmocka_unit_test(the_verifier_finds_a_wrong_forest),
      cmocka_unit_test(every_round_is_explained))
