/* Borůvka's batch command, and the descriptor of its screens. */
#include <string.h>

#include "engine/algorithms/mst/mst.h"
#include "graphs/rounding.h"
#include "tui/algorithms/table.h"
#include "tui/cli/batch.h"
#include "tui/cli/fields.h"
#include "tui/cli/print.h"
#include "tui/cli/progress.h"

#define NAME(vertex) graph_name(&batch->input.graph, (uint32_t)(vertex), &(GraphName){0})
#define WEIGHT(edge) graph_weight_text(&batch->input.graph, (edge)->weight).text

static bool write_row(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    char separator = batch_separator(batch);
    batch_write_name(batch, edge->from);
    fputc(separator, stream);
    batch_write_name(batch, edge->to);
    return fprintf(stream, "%c%s\n", separator, WEIGHT(edge)) >= 0;
}

static bool write_comment(const Batch *batch, const void *unused, size_t vertex) {
    (void)unused;
    fprintf(batch->output.stream, "%% %zu ", vertex + 1);
    print_safe(batch->output.stream, NAME(vertex));
    return fputc('\n', batch->output.stream) >= 0;
}

/* A symmetric matrix stores its lower triangle. */
static bool write_entry(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    uint32_t row = edge->from > edge->to ? edge->from : edge->to;
    return fprintf(batch->output.stream, "%u %u %s\n", row + 1, edge->from + edge->to - row + 1,
                   WEIGHT(edge)) >= 0;
}

static bool write_matrix(const Batch *batch, const MstResult *result) {
    const Graph *graph = &batch->input.graph;
    fprintf(batch->output.stream, "%%%%MatrixMarket matrix coordinate %s symmetric\n",
            graph->scale || graph->rounding ? "real" : "integer");
    if ((graph->names || graph->first_id != 1) &&
        !batch_write_lines(batch, write_comment, NULL, graph->vertex_count, 2))
        return false;
    fprintf(batch->output.stream, "%u %u %zu\n", graph->vertex_count, graph->vertex_count,
            result->edge_count);
    return batch_write_lines(batch, write_entry, result->edges, result->edge_count, 3);
}

static bool write_node(const Batch *batch, const void *unused, size_t vertex) {
    (void)unused;
    fputs("  ", batch->output.stream);
    field_write_dot_node(batch->output.stream, NAME(vertex));
    return fputs(";\n", batch->output.stream) >= 0;
}

static bool write_statement(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    fputs("  ", stream);
    field_write_dot(stream, NAME(edge->from));
    fputs(" -- ", stream);
    field_write_dot(stream, NAME(edge->to));
    WeightText weight = graph_weight_text(&batch->input.graph, edge->weight);
    const char *quote = strchr(weight.text, 'e') ? "\"" : ""; /* DOT's numbers have no exponent */
    if (batch->input.graph.weighted)
        fprintf(stream, " [weight=%1$s%2$s%1$s, label=%1$s%2$s%1$s]", quote, weight.text);
    return fputs(";\n", stream) >= 0;
}

static bool write_dot(const Batch *batch, const MstResult *result) {
    fputs("graph forest {\n", batch->output.stream);
    bool done = batch_write_lines(batch, write_node, NULL, batch->input.graph.vertex_count, 1) &&
                batch_write_lines(batch, write_statement, result->edges, result->edge_count, 4);
    fputs("}\n", batch->output.stream);
    return done;
}

static bool write_xml_node(const Batch *batch, const void *unused, size_t vertex) {
    (void)unused;
    fputs("    <node id=", batch->output.stream);
    field_write_xml(batch->output.stream, NAME(vertex));
    return fputs("/>\n", batch->output.stream) >= 0;
}

static bool write_xml_edge(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    fputs("    <edge source=", stream);
    field_write_xml(stream, NAME(edge->from));
    fputs(" target=", stream);
    field_write_xml(stream, NAME(edge->to));
    return fprintf(stream, "><data key=\"weight\">%s</data></edge>\n", WEIGHT(edge)) >= 0;
}

static bool write_graphml(const Batch *batch, const MstResult *result) {
    const Graph *graph = &batch->input.graph;
    fprintf(batch->output.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
            "  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"%s\"/>\n"
            "  <graph edgedefault=\"undirected\">\n",
            graph->scale || graph->rounding ? "double" : "long");
    bool done = batch_write_lines(batch, write_xml_node, NULL, graph->vertex_count, 1) &&
                batch_write_lines(batch, write_xml_edge, result->edges, result->edge_count, 4);
    fputs("  </graph>\n</graphml>\n", batch->output.stream);
    return done;
}

static bool write_forest(const Batch *batch, const MstResult *result) {
    const char *path = batch->options->output;
    progress_clear();
    if (files_has_extension(path, ".mtx"))
        return write_matrix(batch, result);
    if (files_has_extension(path, ".dot") || files_has_extension(path, ".gv"))
        return write_dot(batch, result);
    if (files_has_extension(path, ".graphml"))
        return write_graphml(batch, result);
    batch_write_heading(batch, "source", "target", "weight");
    return batch_write_lines(batch, write_row, result->edges, result->edge_count, 3);
}

static void report(const Batch *batch, const MstResult *result) {
    const Graph *graph = &batch->input.graph;
    WeightText weight = graph->rounding && result->edge_count
                            ? graph_sum_text(graph, &result->edges->weight, result->edge_count,
                                             sizeof *result->edges)
                            : weight_text(result->weight, graph->scale);
    json_t *line = NULL;
    if (batch->options->json) {
        line = batch_graph_line(batch);
        json_object_update_new(line, json_pack("{so sI sI si}", "weight", line_number(weight.text),
                                               "components", (json_int_t)result->components,
                                               "forest_edges", (json_int_t)result->edge_count,
                                               "rounds", result->rounds));
    } else {
        batch_graph_rows(batch);
        batch_row(batch, "weight", "%s", weight.text);
        batch_row(batch, "components", "%u", result->components);
        batch_row(batch, "forest edges", "%zu", result->edge_count);
    }
    batch_report(batch, &result->report, line);
}

static bool work(Batch *batch) {
    const Graph *graph = &batch->input.graph;
    MstResult result;
    bool each_edge = batch->output.stream || batch->options->verify || graph->rounding;
    if (!mst_compute(&batch->setup, graph, each_edge, &result, batch->failure))
        return false;
    bool done = !batch->options->verify || mst_verify(graph, &result, batch->failure);
    done = done && (!batch->output.stream || write_forest(batch, &result)) && batch_commit(batch);
    if (done)
        report(batch, &result);
    mst_free(&result);
    return done;
}

static bool run_command(const Options *options, Failure *failure) {
    DeviceHints hints = {.one_stream = true,
                         .load = options->kernel == KERNEL_TUNED ? mst_load : NULL};
    BatchCommand command = {.writes = ".mtx .dot .gv .graphml", .work = work, .hints = hints};
    return batch_run(&command, options, failure);
}

const AlgorithmScreens mst_screens = {
    .view = &mst_view,
    .why = &mst_why,
    .quiz = &mst_quiz,
    .lesson = ALGORITHM_LESSON(mst),
    .command =
        {.arguments = "GRAPH",
         .summary = "minimum spanning forest",
         .run = run_command,
         .min_arguments = 1,
         .details =
             "Direction is ignored. -o writes the forest as an edge list, or by extension as\n"
             "CSV (.csv), TSV (.tsv), Matrix Market (.mtx), DOT (.dot, .gv) or "
             "GraphML\n(.graphml)."},
};
