/* A forest as an edge list, as CSV, as a Matrix Market matrix or as DOT. */
#include "tui/commands/forest.h"

#include "tui/cli/fields.h"
#include "tui/cli/print.h"
#include "tui/cli/progress.h"

#define NAME(vertex) graph_name(&batch->input.graph, (uint32_t)(vertex), &(GraphName){0})
#define WEIGHT(edge) weight_text((edge)->weight, batch->input.graph.scale).text

static void write_row(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    char separator = batch_writes_csv(batch) ? ',' : ' ';
    batch_write_name(batch, edge->from);
    fputc(separator, stream);
    batch_write_name(batch, edge->to);
    fprintf(stream, "%c%s\n", separator, WEIGHT(edge));
}

static void write_comment(const Batch *batch, const void *unused, size_t vertex) {
    (void)unused;
    fprintf(batch->output.stream, "%% %zu ", vertex + 1);
    print_safe(batch->output.stream, NAME(vertex));
    fputc('\n', batch->output.stream);
}

/* A symmetric matrix stores its lower triangle. */
static void write_entry(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    uint32_t row = edge->from > edge->to ? edge->from : edge->to;
    fprintf(batch->output.stream, "%u %u %s\n", row + 1, edge->from + edge->to - row + 1,
            WEIGHT(edge));
}

static bool write_matrix(const Batch *batch, const MstResult *result) {
    const Graph *graph = &batch->input.graph;
    fprintf(batch->output.stream, "%%%%MatrixMarket matrix coordinate %s symmetric\n",
            graph->scale ? "real" : "integer");
    if ((graph->names || graph->first_id != 1) &&
        !batch_write_lines(batch, write_comment, NULL, graph->vertex_count, 2))
        return false;
    fprintf(batch->output.stream, "%u %u %zu\n", graph->vertex_count, graph->vertex_count,
            result->edge_count);
    return batch_write_lines(batch, write_entry, result->edges, result->edge_count, 3);
}

static void write_node(const Batch *batch, const void *unused, size_t vertex) {
    (void)unused;
    fputs("  ", batch->output.stream);
    field_write_dot_node(batch->output.stream, NAME(vertex));
    fputs(";\n", batch->output.stream);
}

static void write_statement(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    fputs("  ", stream);
    field_write_dot(stream, NAME(edge->from));
    fputs(" -- ", stream);
    field_write_dot(stream, NAME(edge->to));
    if (batch->input.graph.weighted)
        fprintf(stream, " [weight=%s, label=%s]", WEIGHT(edge), WEIGHT(edge));
    fputs(";\n", stream);
}

static bool write_dot(const Batch *batch, const MstResult *result) {
    fputs("graph forest {\n", batch->output.stream);
    bool done = batch_write_lines(batch, write_node, NULL, batch->input.graph.vertex_count, 1) &&
                batch_write_lines(batch, write_statement, result->edges, result->edge_count, 4);
    fputs("}\n", batch->output.stream);
    return done;
}

bool forest_write(const Batch *batch, const MstResult *result) {
    const char *path = batch->options->output;
    progress_clear();
    if (files_has_extension(path, ".mtx"))
        return write_matrix(batch, result);
    if (files_has_extension(path, ".dot") || files_has_extension(path, ".gv"))
        return write_dot(batch, result);
    if (batch_writes_csv(batch))
        fputs("source,target,weight\n", batch->output.stream);
    return batch_write_lines(batch, write_row, result->edges, result->edge_count, 3);
}
