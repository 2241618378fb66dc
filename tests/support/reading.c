/* Describes graphs, and checks the outcomes of readers. */
#include "tests/support/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/sink.h"

#define NAME(vertex) graph_name(graph, vertex, &(GraphName){0})

const char *graph_text(const Graph *graph) {
    static char *text;
    free(text);
    FILE *stream = open_memstream(&text, &(size_t){0});
    assert_non_null(stream);
    fprintf(stream, "%u:", graph->vertex_count);
    for (size_t e = 0; e < graph->edge_count; e++)
        fprintf(stream, " %s%c%s=%s", NAME(graph->from[e]), graph->directed ? '>' : '-',
                NAME(graph->to[e]), weight_text(graph->weight[e], graph->scale).text);
    for (uint32_t i = 0; i < graph->negative_loop_count; i++)
        fprintf(stream, " %s@%s", NAME(graph->negative_loop_vertex[i]),
                weight_text(graph->negative_loop_weight[i], graph->scale).text);
    fclose(stream);
    return text;
}

void assert_well_formed(const Graph *graph) {
    assert_in_range(graph->vertex_count, 1, GRAPH_MAX_VERTICES);
    assert_in_range(graph->scale, 0, WEIGHT_MAX_SCALE);
    uint64_t previous = 0;
    for (size_t e = 0; e < graph->edge_count; e++) {
        uint32_t from = graph->from[e], to = graph->to[e];
        uint64_t pair = (uint64_t)from << 32 | to;
        assert_true(from < graph->vertex_count && to < graph->vertex_count);
        assert_true(graph->directed ? from != to : from < to);
        assert_true(pair > previous);
        assert_true(llabs(graph->weight[e]) <= WEIGHT_MAX_SUM);
        previous = pair;
    }
    for (uint32_t i = 0; i < graph->negative_loop_count; i++)
        assert_true(graph->negative_loop_vertex[i] < graph->vertex_count &&
                    graph->negative_loop_weight[i] < 0);
}

static void check_note(const Reading *reading, const ReadReport *report) {
    bool unwanted = *reading->note == '!', found = false;
    for (int i = 0; i < report->note_count; i++)
        found |= strstr(report->notes[i], reading->note + unwanted) != NULL;
    if (found == unwanted)
        fail_msg("%s\nthe notes do not match '%s'; the first is '%s'", reading->text, reading->note,
                 report->notes[0]);
}

void check_outcome(const Reading *reading, const char *result, const ReadReport *report) {
    char place[32];
    int length = snprintf(place, sizeof place, "line %zu: ", report->line);
    bool right = result ? !strcmp(result, reading->expected)
                        : !strncmp(reading->expected, place, length) &&
                              strstr(report->error, reading->expected + length);
    if (!right)
        fail_msg("%s\nexpected: %s\n     got: %s%s", reading->text, reading->expected,
                 result ? "" : place, result ? result : report->error);
    if (reading->note)
        check_note(reading, report);
}

void check_readings(const char *name, const Reading *readings, size_t count) {
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        Graph graph = {0};
        ReadReport report = {0};
        bool done = read_into_sink(reading->text, strlen(reading->text), name, reading->options,
                                   &graph, &report, NULL);
        if (done)
            assert_well_formed(&graph);
        check_outcome(reading, done ? graph_text(&graph) : NULL, &report);
        graph_free(&graph);
    }
}
