/* Builds a graph: collects edges, scales their weights, merges repeats and sets loops aside. */
#include "graphs/builder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "graphs/edges.h"

/* Far enough below WEIGHT_MAX_SUM to cover both the estimate of a sum and its rounding. */
static const double SUM_LIMIT = 1e18;

bool builder_has_room(Builder *builder, double bytes) {
    const ReadHost *host = builder->options->host;
    return !host || bytes < MANY_EDGES * EDGE_BYTES || host->has_room(host->context, bytes) ||
           report_no_memory(builder->report);
}

bool builder_reserve(Builder *builder, size_t edges) {
    return builder_has_room(builder, (double)edges * EDGE_BYTES);
}

void builder_check_encoding(Builder *builder, Slice name) {
    if (builder->encoding_noted || slice_is_utf8(name))
        return;
    builder->encoding_noted = true;
    report_note(builder->report, "the name '%.*s' is not UTF-8; save the file as UTF-8 to show it",
                SLICE_QUOTE(name));
}

/* A no-break space, as in text from a web page, looks like a blank and counts as one. */
static Slice with_plain_blanks(Slice name, char room[GRAPH_MAX_NAME]) {
    if (!slice_has(name, '\xc2'))
        return name;
    char *out = room;
    for (const char *at = name.start; at < name.end; at++) {
        bool blank = slice_starts((Slice){at, name.end}, "\u00a0");
        *out++ = (char)(blank ? ' ' : *at);
        at += blank;
    }
    Slice plain = slice_trim((Slice){room, out});
    return slice_length(plain) ? plain : name;
}

/* Ids are names, so a slip makes a new vertex. These are the likely ones. */
static void inspect_new_name(Builder *builder, Slice name, size_t line) {
    builder_check_encoding(builder, name);
    if (!slice_whole(name, &(uint64_t){0}) && !builder->words++) {
        snprintf(builder->first_word, sizeof builder->first_word, "%.*s", SLICE_QUOTE(name));
        builder->first_word_line = line;
    }
    if (!builder->names.alike || builder->alike_noted)
        return;
    builder->alike_noted = true;
    report_note(builder->report, "'%.*s' on line %zu and '%.40s' are different vertices",
                SLICE_QUOTE(name), line,
                graph_name(&builder->graph, builder->names.alike - 1, &(GraphName){0}));
}

bool builder_vertex(Builder *builder, Slice name, size_t line, uint32_t *vertex) {
    uint32_t known = builder->graph.vertex_count;
    if (slice_length(name) > GRAPH_MAX_NAME)
        return report_error(builder->report, line,
                            "the name '%.*s...' is longer than the limit of %d bytes",
                            SLICE_QUOTE(name), GRAPH_MAX_NAME);
    char room[GRAPH_MAX_NAME];
    name = with_plain_blanks(name, room);
    if (!names_intern(&builder->names, &builder->graph, name, vertex))
        return report_no_memory(builder->report);
    if (*vertex == known)
        inspect_new_name(builder, name, line);
    return *vertex < GRAPH_MAX_VERTICES ||
           report_error(builder->report, line, "more vertices than the limit of %d",
                        GRAPH_MAX_VERTICES);
}

static bool grow(Builder *builder) {
    if (builder->room >= GRAPH_MAX_EDGES)
        return report_error(builder->report, 0, "more edges than the limit of %d", GRAPH_MAX_EDGES);
    builder->room = builder->room ? 2 * builder->room : 256;
    if (builder->exponents) {
        int16_t *larger = realloc(builder->exponents, builder->room * sizeof *larger);
        if (!larger)
            return report_no_memory(builder->report);
        builder->exponents = larger;
    }
    return edges_resize(&builder->graph, builder->room) || report_no_memory(builder->report);
}

bool builder_arc(Builder *builder, uint32_t from, uint32_t to, Decimal weight) {
    Graph *graph = &builder->graph;
    if (builder->options->weights_unused)
        weight = UNIT_WEIGHT;
    if (graph->edge_count == builder->room && !grow(builder))
        return false;
    if (weight.exponent && !builder->exponents) {
        builder->exponents = calloc(builder->room, sizeof *builder->exponents);
        if (!builder->exponents)
            return report_no_memory(builder->report);
    }
    size_t edge = graph->edge_count++;
    graph->from[edge] = from;
    graph->to[edge] = to;
    graph->weight[edge] = weight.digits;
    if (builder->exponents)
        builder->exponents[edge] = (int16_t)weight.exponent;
    builder->inexact |= weight.inexact;
    return true;
}

bool builder_edge(Builder *builder, uint32_t from, uint32_t to, Decimal weight) {
    return builder_arc(builder, from, to, weight) &&
           (!builder->graph.directed || builder_arc(builder, to, from, weight));
}

/* Each edge so far becomes two arcs, in its own place in the order. */
static bool make_directed(Builder *builder) {
    Graph *graph = &builder->graph;
    size_t count = graph->edge_count;
    if (2 * count > builder->room && !grow(builder))
        return false;
    for (size_t arc = graph->edge_count = 2 * count; arc--;) {
        uint32_t from = graph->from[arc / 2], to = graph->to[arc / 2];
        graph->from[arc] = arc % 2 ? to : from;
        graph->to[arc] = arc % 2 ? from : to;
        graph->weight[arc] = graph->weight[arc / 2];
        if (builder->exponents)
            builder->exponents[arc] = builder->exponents[arc / 2];
    }
    return graph->directed = true;
}

bool builder_link(Builder *builder, uint32_t from, uint32_t to, Decimal weight, bool one_way) {
    if (builder->options->direction)
        return builder_arc(builder, from, to, weight);
    if (!one_way)
        return builder_edge(builder, from, to, weight);
    return (builder->graph.directed || make_directed(builder)) &&
           builder_arc(builder, from, to, weight);
}

void builder_drop_weights(Builder *builder) {
    for (size_t edge = 0; edge < builder->graph.edge_count; edge++)
        builder->graph.weight[edge] = 1;
    free(builder->exponents);
    builder->exponents = NULL;
    builder->inexact = false;
}

void builder_direction(Builder *builder, bool file_directed) {
    Direction wanted = builder->options->direction;
    builder->graph.directed = wanted ? wanted == DIRECTION_DIRECTED : file_directed;
}

static Decimal weight_at(const Builder *builder, size_t edge) {
    return (Decimal){.digits = builder->graph.weight[edge],
                     .exponent = builder->exponents ? builder->exponents[edge] : 0};
}

/* The most that a path or forest could weigh, and the decimal places that keep every digit. */
static double measure_weights(const Builder *builder, int *places) {
    double sum = 0, largest = 0;
    int most = 0;
    size_t count = builder->graph.edge_count;
#pragma omp parallel for reduction(+ : sum) reduction(max : largest, most) if (count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        Decimal weight = weight_at(builder, edge);
        double size = fabs(weight.exponent ? decimal_estimate(weight) : (double)weight.digits);
        sum += size;
        largest = size > largest ? size : largest;
        most = -weight.exponent > most ? -weight.exponent : most;
    }
    *places = most;
    return fmin(sum, largest * builder->graph.vertex_count);
}

static bool scale_weights(Builder *builder) {
    Graph *graph = &builder->graph;
    int places;
    double heaviest = measure_weights(builder, &places);
    if (heaviest > SUM_LIMIT)
        return report_error(builder->report, 0,
                            "a path could weigh %.3g, which is past the limit of 1e18", heaviest);
    graph->scale = places < WEIGHT_MAX_SCALE ? places : WEIGHT_MAX_SCALE;
    while (heaviest * exp10(graph->scale) > SUM_LIMIT)
        graph->scale--;
    size_t vanished = 0, count = builder->exponents ? graph->edge_count : 0;
#pragma omp parallel for reduction(+ : vanished) if (count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        Decimal weight = weight_at(builder, edge);
        graph->weight[edge] = decimal_units(weight, graph->scale);
        vanished += weight.digits && !graph->weight[edge];
    }
    free(builder->exponents);
    builder->exponents = NULL;
    if (graph->scale < places || builder->inexact)
        report_note(builder->report,
                    "weights are rounded to %d decimal places, so that sums stay exact",
                    graph->scale);
    if (vanished)
        report_note(builder->report, "that made 0 of %zu tiny weight%s", vanished,
                    vanished == 1 ? "" : "s");
    return true;
}

static bool merge_edges(Builder *builder) {
    Graph *graph = &builder->graph;
    const ReadHost *host = builder->options->host;
    bool keep_last = builder->options->duplicates == DUPLICATES_LAST;
    bool done = !graph->edge_count || edges_merge_sorted(graph, keep_last);
    if (!done && host && !host->merge(host->context, graph, keep_last, &done))
        return false;
    return done ||
           (builder_reserve(builder, graph->edge_count) && edges_merge(graph, graph, keep_last));
}

static bool set_loops_aside(Graph *graph) {
    size_t loops = 0, backward = 0, count = graph->edge_count;
#pragma omp parallel for simd reduction(+ : loops, backward) if (parallel : count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        loops += graph->from[edge] == graph->to[edge];
        backward += graph->from[edge] > graph->to[edge];
    }
    graph->forward = !backward;
    graph->negative_loop_vertex = calloc(loops + 1, sizeof *graph->negative_loop_vertex);
    graph->negative_loop_weight = calloc(loops + 1, sizeof *graph->negative_loop_weight);
    if (!graph->negative_loop_vertex || !graph->negative_loop_weight)
        return false;
    size_t kept = 0, start = 0; /* of the edges since the last loop */
    for (size_t edge = 0; start - kept < loops; edge++) {
        if (graph->from[edge] != graph->to[edge])
            continue;
        if (graph->weight[edge] < 0) {
            graph->negative_loop_vertex[graph->negative_loop_count] = graph->from[edge];
            graph->negative_loop_weight[graph->negative_loop_count++] = graph->weight[edge];
        }
        edges_move(graph, kept, start, edge - start);
        kept += edge - start;
        start = edge + 1;
    }
    edges_move(graph, kept, start, count - start);
    graph->edge_count = count - loops;
    return edges_resize(graph, graph->edge_count);
}

bool builder_finish(Builder *builder, Graph *graph) {
    Graph *draft = &builder->graph;
    if (!draft->vertex_count)
        return report_error(builder->report, 0, "it holds no vertices");
    bool interned = builder->names.slots;
    names_free(&builder->names);
    if (builder->words && builder->words <= draft->vertex_count / 2)
        report_note(builder->report, "'%s' on line %zu is taken as a vertex, among numbers",
                    builder->first_word, builder->first_word_line);
    if (!scale_weights(builder))
        return false;
    if ((interned && !names_order(draft, NULL)) || !merge_edges(builder) || !set_loops_aside(draft))
        return report_no_memory(builder->report);
    draft->weighted &= !builder->options->weights_unused;
    *graph = *draft;
    *draft = (Graph){0};
    return true;
}

void builder_free(Builder *builder) {
    graph_free(&builder->graph);
    names_free(&builder->names);
    free(builder->exponents);
    builder->exponents = NULL;
}
