/* Builds a graph: collects edges, scales their weights, merges repeats and sets loops aside. */
#include "graphs/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "graphs/edges.h"
#include "graphs/rounding.h"
#include "graphs/snippet.h"

/* Far enough below WEIGHT_MAX_SUM to cover both the estimate of a sum and its rounding. */
static const double SUM_LIMIT = 1e18;

bool builder_has_memory(Builder *builder, double bytes) {
    const ReadHost *host = builder->options->host;
    return !host || bytes < MANY_EDGES * EDGE_BYTES || host->has_memory(host->context, bytes) ||
           report_no_memory(builder->report);
}

bool builder_reserve(Builder *builder, size_t edges) {
    return builder_has_memory(builder, (double)edges * EDGE_BYTES);
}

/* A no-break space, as in text from a web page, looks like a blank and counts as one. */
static Slice with_plain_blanks(Slice name, char buffer[GRAPH_MAX_NAME]) {
    if (!slice_has(name, '\xc2'))
        return name;
    char *out = buffer;
    for (const char *at = name.start; at < name.end; at++) {
        bool blank = slice_starts((Slice){at, name.end}, "\u00a0");
        *out++ = (char)(blank ? ' ' : *at);
        at += blank;
    }
    Slice plain = slice_trim((Slice){buffer, out});
    return slice_length(plain) ? plain : name;
}

/* Ids are names, so a slip makes a new vertex. These are the likely ones. */
static void inspect_new_name(Builder *builder, Slice name, size_t line) {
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
    char buffer[GRAPH_MAX_NAME];
    if (slice_length(name) > strlen(BYTE_ORDER_MARK) &&
        !memcmp(name.start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        name.start += strlen(BYTE_ORDER_MARK); /* where files were joined */
    name = with_plain_blanks(name, buffer);
    if (!names_intern(&builder->names, &builder->graph, name, vertex))
        return report_no_memory(builder->report);
    if (*vertex == known)
        inspect_new_name(builder, name, line);
    return *vertex < GRAPH_MAX_VERTICES ||
           report_error(builder->report, line, "more vertices than the limit of %d",
                        GRAPH_MAX_VERTICES);
}

/* The plain spelling of a name such as 7.0 or 1e+05; empty if it is no such number. */
static Snippet as_whole(Slice name) {
    Decimal number;
    bool whole = (slice_has(name, '.') || slice_has(name, '+')) && scan_is_digit(*name.start) &&
                 decimal_parse(name, &number) && !number.exponent && !number.inexact;
    return whole ? snippet_of("%" PRId64, number.digits) : (Snippet){""};
}

bool builder_join_numbers(Builder *builder) {
    Graph *graph = &builder->graph, plain = {0};
    if (builder->words == 1 && graph->vertex_count > 2 &&
        slice_is(slice_of(builder->first_word), "na n/a #n/a <na> nan null none"))
        return report_error(builder->report, builder->first_word_line,
                            "an end of this edge is missing ('%s' among numbers): remove the row, "
                            "or rename that vertex",
                            builder->first_word);
    bool mixed = builder->words && builder->words < graph->vertex_count;
    for (uint32_t vertex = 0; mixed && vertex < graph->vertex_count; vertex++) {
        Slice name = slice_of(graph->names + graph->name_start[vertex]);
        mixed = slice_whole(name, &(uint64_t){0}) || *as_whole(name).text;
    }
    if (!mixed)
        return true;
    NameIndex index = {0};
    uint32_t *joined = calloc(graph->vertex_count + 1, sizeof *joined);
    bool done = joined;
    for (uint32_t vertex = 0; done && vertex < graph->vertex_count; vertex++) {
        Slice name = slice_of(graph->names + graph->name_start[vertex]);
        Snippet whole = as_whole(name);
        done = names_intern(&index, &plain, *whole.text ? slice_of(whole.text) : name,
                            &joined[vertex]);
    }
    for (size_t edge = 0; done && edge < graph->edge_count; edge++) {
        graph->from[edge] = joined[graph->from[edge]];
        graph->to[edge] = joined[graph->to[edge]];
    }
    free(joined);
    free(graph->names);
    free(graph->name_start);
    names_free(&builder->names);
    graph->names = plain.names;
    graph->name_start = plain.name_start;
    graph->vertex_count = plain.vertex_count;
    builder->names = index;
    builder->words = 0;
    return done || report_no_memory(builder->report);
}

static bool grow(Builder *builder) {
    if (builder->capacity >= GRAPH_MAX_EDGES)
        return report_error(builder->report, 0, "more edges than the limit of %d", GRAPH_MAX_EDGES);
    builder->capacity = builder->capacity ? 2 * builder->capacity : 256;
    if (builder->exponents) {
        int16_t *larger = realloc(builder->exponents, builder->capacity * sizeof *larger);
        if (!larger)
            return report_no_memory(builder->report);
        builder->exponents = larger;
    }
    return edges_resize(&builder->graph, builder->capacity) || report_no_memory(builder->report);
}

bool builder_arc(Builder *builder, uint32_t from, uint32_t to, Decimal weight) {
    Graph *graph = &builder->graph;
    if (builder->options->weights_unused)
        weight = UNIT_WEIGHT;
    if (graph->edge_count == builder->capacity && !grow(builder))
        return false;
    if (decimal_pack(weight) && !builder->exponents) {
        builder->exponents = calloc(builder->capacity, sizeof *builder->exponents);
        if (!builder->exponents)
            return report_no_memory(builder->report);
    }
    size_t edge = graph->edge_count++;
    graph->from[edge] = from;
    graph->to[edge] = to;
    graph->weight[edge] = weight.digits;
    if (builder->exponents)
        builder->exponents[edge] = decimal_pack(weight);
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
    if (2 * count > builder->capacity && !grow(builder))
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
    builder->inexact = builder->kept.weights = false;
}

void builder_direction(Builder *builder, bool file_directed) {
    Direction wanted = builder->options->direction;
    builder->graph.directed = wanted ? wanted == DIRECTION_DIRECTED : file_directed;
}

static Decimal weight_at(const Builder *builder, size_t edge) {
    return decimal_unpack(builder->graph.weight[edge],
                          builder->exponents ? builder->exponents[edge] : 0);
}

/* The most that a path or forest could weigh, and the decimal places that keep every digit. */
static double measure_weights(const Builder *builder, int *places) {
    double sum = 0, largest = 0;
    int max_places = 0;
    size_t count = builder->graph.edge_count;
#pragma omp parallel for reduction(+ : sum) reduction(max : largest, max_places) if (count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        Decimal weight = weight_at(builder, edge);
        double size = fabs(weight.exponent ? decimal_estimate(weight) : (double)weight.digits);
        sum += size;
        largest = size > largest ? size : largest;
        max_places = MAX(max_places, -weight.exponent);
    }
    *places = max_places;
    return fmin(sum, largest * builder->graph.vertex_count);
}

static bool scale_weights(Builder *builder) {
    Graph *graph = &builder->graph;
    size_t count = builder->exponents ? graph->edge_count : 0;
    int places;
    double heaviest = measure_weights(builder, &places);
    /* Rounding may move each weight by a unit for every edge. */
    double limit = fmin(SUM_LIMIT, 1.1 * SUM_LIMIT - (double)count * graph->vertex_count);
    if (heaviest > limit)
        return report_error(builder->report, 0,
                            "a path could weigh %.3g, which is past the limit of 1e18", heaviest);
    if (places >= DECIMAL_MAX_EXPONENT)
        return report_error(builder->report, 0, "a weight has %d or more decimal places",
                            DECIMAL_MAX_EXPONENT);
    graph->scale = MIN(places, WEIGHT_MAX_SCALE);
    while (heaviest * exp10(graph->scale) > limit)
        graph->scale--;
    bool done = true;
    if (count && (graph->scale < places || builder->inexact)) {
        done = builder_has_memory(builder, (double)count * ROUNDING_BYTES) &&
               rounding_apply(graph, builder->exponents, builder->report);
        report_note(builder->report,
                    "kernels and traces get the weights rounded to %d decimal places; results "
                    "use them as written",
                    graph->scale);
    } else {
#pragma omp parallel for if (count >= MANY_EDGES)
        for (size_t edge = 0; edge < count; edge++)
            graph->weight[edge] =
                (int64_t)decimal_units(weight_at(builder, edge), graph->scale, true);
    }
    free(builder->exponents);
    builder->exponents = NULL;
    return done;
}

static void tell_sink(const Builder *builder) {
    const RowSink *sink = builder->options->sink;
    if (sink)
        sink->settle(sink->context, &builder->graph, builder->kept);
}

static bool merge_edges(Builder *builder) {
    Graph *graph = &builder->graph;
    const ReadHost *host = builder->options->host;
    bool keep_last = builder->options->duplicates == DUPLICATES_LAST;
    size_t count = graph->edge_count;
    if (!count || edges_merge_sorted(graph, keep_last)) {
        if (graph->edge_count < count)
            builder->kept = (RowsKept){0};
        return true;
    }
    bool done = false;
    tell_sink(builder);
    if (host && !host->merge(host->context, graph, keep_last, &done))
        return false;
    builder->kept = (RowsKept){.ends = done, .weights = done};
    return done ||
           (builder_reserve(builder, graph->edge_count) && edges_merge(graph, graph, keep_last));
}

static bool set_loops_aside(Builder *builder) {
    Graph *graph = &builder->graph;
    size_t loops = 0, backward = 0, count = graph->edge_count;
#pragma omp parallel for simd reduction(+ : loops, backward) if (parallel : count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        loops += graph->from[edge] == graph->to[edge];
        backward += graph->from[edge] > graph->to[edge];
    }
    graph->forward = !backward;
    if (loops)
        builder->kept = (RowsKept){0};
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
    if ((interned && !names_order(draft, NULL)) || !merge_edges(builder) ||
        !set_loops_aside(builder))
        return report_no_memory(builder->report);
    if (builder->options->direction_matters && !rounding_keep_cycles(draft, builder->report))
        return false;
    draft->weighted &= !builder->options->weights_unused;
    builder->kept.weights &= !draft->rounding; /* which may have been done again since the merge */
    tell_sink(builder);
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
