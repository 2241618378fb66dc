/* Borůvka's algorithm against Kruskal's, and the explanations of its frames. */
#include "engine/mst/explain.h"
#include "engine/mst/mst.h"
#include "tests/support/seeded.h"

static MstResult verified(const Device *device, const Graph *graph) {
    Failure failure = {0};
    MstResult result;
    assert_succeeded(mst_compute(&(RunSetup){.device = device}, graph, &result, &failure) &&
                         mst_verify(graph, &result, &failure),
                     &failure);
    return result;
}

static void agrees_with_kruskal_at_awkward_sizes(void **state) {
    static const uint32_t sizes[] = {0, 1, 2, 3, 31, 33, 256, 257, 300};
    static const GraphRecipe kinds[] = {{0, 0, false, 1, 1, 0},
                                        {0, 1, false, 1, 1, 0},
                                        {0, 100, false, 7, 7, 0},
                                        {0, 2, true, -3, 3, 0},
                                        {0, 10, false, -((int64_t)1 << 50), (int64_t)1 << 50, 0}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
            GraphRecipe recipe = kinds[k];
            recipe.vertices = sizes[s];
            Graph graph = seeded_graph(recipe, s * 10 + k);
            MstResult result = verified(device_of(state), &graph);
            mst_free(&result);
            graph_free(&graph);
        }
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

SUITE("engine/mst", ON_BOTH_DEVICES(agrees_with_kruskal_at_awkward_sizes),
      ON_BOTH_DEVICES(a_chain_of_hooks_takes_few_jumps),
      cmocka_unit_test(the_verifier_finds_a_wrong_forest),
      cmocka_unit_test(every_round_is_explained))
