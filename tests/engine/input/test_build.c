/* Sorting edges and merging repeats, on either device, against qsort. */
#include <stdlib.h>

#include "engine/input/build.h"
#include "graphs/edges.h"
#include "tests/support/seeded.h"

typedef struct {
    uint32_t from, to;
    size_t place;
    int64_t weight;
} Arc;

static int compare_arcs(const void *one, const void *other) {
    const Arc *a = one, *b = other;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static Graph scattered_edges(uint32_t vertices, size_t count, uint64_t seed) {
    Graph graph = {.vertex_count = vertices, .edge_count = count};
    assert_true(edges_resize(&graph, count));
    for (size_t e = 0; e < count; e++) {
        size_t twin = e && suite_random(&seed) % 3 == 0 ? suite_random(&seed) % e : e;
        graph.from[e] = twin < e ? graph.to[twin] : suite_random(&seed) % vertices;
        graph.to[e] = twin < e ? graph.from[twin] : suite_random(&seed) % vertices;
        graph.weight[e] = (int64_t)suite_random(&seed) / 16;
    }
    return graph;
}

static void assert_merged(const Graph *graph, const Graph *source, bool keep_last) {
    size_t count = source->edge_count, kept = 0;
    Arc *arcs = calloc(count, sizeof *arcs);
    assert_non_null(arcs);
    for (size_t e = 0; e < count; e++) {
        uint32_t from = source->from[e], to = source->to[e];
        bool turn = !graph->directed && from > to;
        arcs[e] = (Arc){turn ? to : from, turn ? from : to, e, source->weight[e]};
    }
    qsort(arcs, count, sizeof *arcs, compare_arcs);
    for (size_t e = 0; e < count; kept++) {
        Arc arc = arcs[e];
        for (; e < count && arcs[e].from == arc.from && arcs[e].to == arc.to; e++)
            if (keep_last || arcs[e].weight < arc.weight)
                arc.weight = arcs[e].weight;
        assert_true(kept < graph->edge_count && graph->from[kept] == arc.from &&
                    graph->to[kept] == arc.to && graph->weight[kept] == arc.weight);
    }
    assert_int_equal(graph->edge_count, kept);
    free(arcs);
}

static void edges_are_sorted_and_merged(void **state) {
    static const struct {
        uint32_t vertices, edges;
    } sizes[] = {{1, 1},      {2, 33},      {31, 257},
                 {2049, 999}, {300, 70001}, {GRAPH_MAX_VERTICES, 70001}};
    const Device *device = device_of(state);
    for (size_t i = 0; i < 4 * sizeof sizes / sizeof *sizes; i++) {
        Graph source = scattered_edges(sizes[i / 4].vertices, sizes[i / 4].edges, i);
        Graph graph = {.vertex_count = source.vertex_count, .directed = i & 1};
        bool keep_last = i & 2, done;
        Failure failure = {0};
        assert_succeeded(build_on_gpu(device, NULL, &graph, &source, keep_last, &done, &failure),
                         &failure);
        assert_int_equal(done, device->gpu);
        assert_true(done || edges_merge(&graph, &source, keep_last));
        assert_merged(&graph, &source, keep_last);
        graph_free(&graph);
        graph_free(&source);
    }
}

SUITE(ON_BOTH_DEVICES(edges_are_sorted_and_merged))
