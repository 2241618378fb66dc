/* Triangle counting's batch command, and the descriptor of its screens. */
#include <inttypes.h>

#include "engine/algorithms/triangles/triangles.h"
#include "tui/algorithms/table.h"
#include "tui/cli/batch.h"

static bool write_vertex(const Batch *batch, const void *counted, size_t vertex) {
    const TrianglesResult *result = counted;
    char separator = batch_separator(batch);
    batch_write_name(batch, (uint32_t)vertex);
    return fprintf(batch->output.stream, "%c%" PRIu64 "%c%.12g\n", separator,
                   result->vertex_triangles[vertex], separator,
                   triangles_clustering(result, (uint32_t)vertex)) >= 0;
}

static bool write_vertices(const Batch *batch, const TrianglesResult *result) {
    batch_write_heading(batch, "vertex", "triangles", "clustering");
    return batch_write_lines(batch, write_vertex, result, batch->input.graph.vertex_count, 3);
}

static void report(const Batch *batch, const TrianglesResult *result) {
    json_t *line = NULL;
    if (batch->options->json) {
        line = batch_graph_line(batch);
        json_object_set_new(line, "triangles", json_integer((json_int_t)result->triangles));
    } else {
        fprintf(batch->summary, "%" PRIu64 "\n", result->triangles);
    }
    batch_report(batch, &result->report, line);
}

static bool work(Batch *batch) {
    const Graph *graph = &batch->input.graph;
    bool each_vertex = batch->output.stream != NULL;
    TrianglesResult result;
    if (!triangles_compute(&batch->setup, graph, each_vertex, &result, batch->failure))
        return false;
    bool done = !batch->options->verify || triangles_verify(graph, &result, batch->failure);
    done = done && (!each_vertex || write_vertices(batch, &result)) && batch_commit(batch);
    if (done)
        report(batch, &result);
    triangles_free(&result);
    return done;
}

static bool run_command(const Options *options, Failure *failure) {
    return batch_run(&(BatchCommand){.work = work, .hints.one_stream = true}, options, failure);
}

const AlgorithmScreens triangles_screens = {
    .view = &triangles_view,
    .tuned_view = &triangles_tuned_view,
    .why = &triangles_why,
    .quiz = &triangles_quiz,
    .lesson = ALGORITHM_LESSON(triangles),
    .command = {.arguments = "GRAPH",
                .summary = "count triangles",
                .run = run_command,
                .min_arguments = 1,
                .details =
                    "Direction is ignored. -o writes each vertex's triangles and clustering\n"
                    "coefficient, as text or as FILE.csv."},
};
