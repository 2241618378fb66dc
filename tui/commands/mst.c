/* The command mst. */
#include "engine/mst/mst.h"
#include "tui/cli/progress.h"
#include "tui/commands/batch.h"

static void write_edge(const Batch *batch, const void *edges, size_t index) {
    const ForestEdge *edge = (const ForestEdge *)edges + index;
    FILE *stream = batch->output.stream;
    char separator = batch_writes_csv(batch) ? ',' : ' ';
    batch_write_name(batch, edge->from);
    fputc(separator, stream);
    batch_write_name(batch, edge->to);
    fprintf(stream, "%c%s\n", separator, weight_text(edge->weight, batch->input.graph.scale).text);
}

static bool write_forest(const Batch *batch, const MstResult *result) {
    progress_clear();
    if (batch_writes_csv(batch))
        fputs("source,target,weight\n", batch->output.stream);
    return batch_write_lines(batch, write_edge, result->edges, result->edge_count, 3);
}

static void report(const Batch *batch, const MstResult *result) {
    WeightText weight = weight_text(result->weight, batch->input.graph.scale);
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
    if (!mst_compute(&batch->setup, graph, &result, batch->failure))
        return false;
    bool done = !batch->options->verify || mst_verify(graph, &result, batch->failure);
    done = done && (!batch->output.stream || write_forest(batch, &result)) && batch_commit(batch);
    if (done)
        report(batch, &result);
    mst_free(&result);
    return done;
}

bool command_mst(const Options *options, Failure *failure) {
    return batch_run(&(BatchCommand){INPUT_GRAPH, .work = work}, options, failure);
}
