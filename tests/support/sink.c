/* Holds a reader to graphs/sink.h. */
#include "tests/support/sink.h"

#include <stdlib.h>

#include "graphs/edges.h"
#include "tests/support/suite.h"

typedef struct {
    Graph *parts;
    size_t count;
    RowsKept kept;
} TakenRows;

static void forget_rows(TakenRows *taken) {
    for (size_t i = 0; i < taken->count; i++)
        graph_free(&taken->parts[i]);
    free(taken->parts);
}

static void expect_rows(void *context, size_t parts, size_t slots, bool weights) {
    (void)slots, (void)weights;
    TakenRows *taken = context;
    forget_rows(taken);
    *taken = (TakenRows){.parts = calloc(parts, sizeof *taken->parts), .count = parts};
    assert_non_null(taken->parts);
}

static void take_rows(void *context, const Graph *rows, size_t index, size_t slot, size_t count) {
    Graph *part = &((TakenRows *)context)->parts[index];
    part->edge_count = edges_resize(part, count) ? count : 0;
    for (size_t i = 0; i < part->edge_count; i++) {
        part->from[i] = rows->from[slot + i];
        part->to[i] = rows->to[slot + i];
        part->weight[i] = rows->weight[slot + i];
    }
}

static void check_promise(void *context, const Graph *graph, RowsKept kept) {
    TakenRows *taken = context;
    taken->kept = kept;
    if (!kept.ends && !kept.weights)
        return;
    size_t edge = kept.lead;
    for (const Graph *part = taken->parts; part < taken->parts + taken->count; part++)
        for (size_t i = 0; i < part->edge_count; i++, edge++) {
            uint32_t from = part->from[i] - kept.shift, to = part->to[i] - kept.shift;
            bool turn = !graph->directed && from > to;
            assert_true(edge < graph->edge_count);
            assert_true(!kept.ends || (graph->from[edge] == (turn ? to : from) &&
                                       graph->to[edge] == (turn ? from : to)));
            assert_true(!kept.weights || graph->weight[edge] == part->weight[i]);
        }
    assert_int_equal(edge, graph->edge_count);
}

bool read_into_sink(const char *text, size_t size, const char *name, GraphOptions options,
                    Graph *graph, ReadReport *report, RowsKept *kept) {
    TakenRows taken = {0};
    options.sink = &(RowSink){&taken, expect_rows, take_rows, check_promise};
    bool done = graph_read(text, size, name, &options, graph, report);
    if (kept)
        *kept = taken.kept;
    forget_rows(&taken);
    return done;
}
