/* Sorts edges by radix, in memory that depends on the edges alone, and merges repeats. */
#include "graphs/edges.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

bool edges_resize(Graph *graph, size_t room) {
    uint32_t *from = realloc(graph->from, (room + 1) * sizeof *from);
    graph->from = from ? from : graph->from;
    uint32_t *to = realloc(graph->to, (room + 1) * sizeof *to);
    graph->to = to ? to : graph->to;
    int64_t *weight = realloc(graph->weight, (room + 1) * sizeof *weight);
    graph->weight = weight ? weight : graph->weight;
    return from && to && weight;
}

static uint64_t pair_at(const Graph *graph, size_t edge) {
    return (uint64_t)graph->from[edge] << 32 | graph->to[edge];
}

static bool is_sorted(const Graph *graph) {
    for (size_t edge = 1; edge < graph->edge_count; edge++)
        if (pair_at(graph, edge - 1) > pair_at(graph, edge))
            return false;
    return true;
}

static void copy_edge(Graph *target, size_t place, const Graph *source, size_t edge) {
    target->from[place] = source->from[edge];
    target->to[place] = source->to[edge];
    target->weight[place] = source->weight[edge];
}

/* One stable pass by a digit of `keys`, after which the two graphs have traded arrays. */
static void sort_by_digit(Graph *graph, Graph *spare, const uint32_t *keys, int shift) {
    size_t place[DIGITS + 1] = {0};
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        place[(keys[edge] >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        place[digit + 1] += place[digit];
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        copy_edge(spare, place[(keys[edge] >> shift) % DIGITS]++, graph, edge);
    Graph old = *graph;
    graph->from = spare->from, graph->to = spare->to, graph->weight = spare->weight;
    spare->from = old.from, spare->to = old.to, spare->weight = old.weight;
}

static bool sort_edges(Graph *graph) {
    Graph spare = {0};
    bool enough = edges_resize(&spare, graph->edge_count);
    for (int end = 0; enough && end < 2; end++)
        for (int shift = 0; (uint64_t)(graph->vertex_count - 1) >> shift; shift += DIGIT_BITS)
            sort_by_digit(graph, &spare, end ? graph->from : graph->to, shift);
    graph_free(&spare);
    return enough;
}

bool edges_merge(Graph *graph, bool keep_last) {
    for (size_t edge = 0; !graph->directed && edge < graph->edge_count; edge++) {
        uint32_t from = graph->from[edge], to = graph->to[edge];
        graph->from[edge] = from < to ? from : to;
        graph->to[edge] = from < to ? to : from;
    }
    if (!is_sorted(graph) && !sort_edges(graph))
        return false;
    size_t kept = 0;
    for (size_t edge = 0; edge < graph->edge_count; edge++) {
        if (!kept || pair_at(graph, kept - 1) != pair_at(graph, edge))
            copy_edge(graph, kept++, graph, edge);
        else if (keep_last || graph->weight[edge] < graph->weight[kept - 1])
            graph->weight[kept - 1] = graph->weight[edge];
    }
    graph->edge_count = kept;
    return true;
}
