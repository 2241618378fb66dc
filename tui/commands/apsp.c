/* The command apsp. */
#include <inttypes.h>
#include <stdlib.h>

#include "tui/cli/print.h"
#include "tui/commands/distances.h"

static WeightText length_text(const Batch *batch, WeightSum length) {
    return weight_text(length, batch->input.graph.scale);
}

static json_t *names_of(const Batch *batch, const uint32_t *vertices, size_t count) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            names, line_text(graph_name(&batch->input.graph, vertices[i], &(GraphName){0})));
    return names;
}

static void print_route(const Batch *batch, const char *label, const Route *route) {
    if (!route->count) {
        batch_row(batch, label, "none");
        return;
    }
    char *text = NULL;
    FILE *stream = open_memstream(&text, &(size_t){0});
    for (size_t i = 0; stream && i < route->count; i++) {
        fputs(i ? " -> " : "", stream);
        print_safe(stream, graph_name(&batch->input.graph, route->vertices[i], &(GraphName){0}));
    }
    if (stream && !fclose(stream))
        batch_row(batch, label, "%s", text);
    batch_row(batch, "length", "%s", length_text(batch, route->length).text);
    free(text);
}

static bool report_cycle(Batch *batch, const ApspResult *result) {
    const Route *cycle = &result->negative_cycle;
    json_t *line = NULL;
    if (batch->options->json) {
        line = batch_graph_line(batch);
        json_object_update_new(
            line,
            json_pack("{so so}", "negative_cycle", names_of(batch, cycle->vertices, cycle->count),
                      "cycle_length", line_number(length_text(batch, cycle->length).text)));
    } else {
        batch_graph_rows(batch);
        print_route(batch, "negative cycle", cycle);
    }
    batch_report(batch, &result->report, line);
    return fail(batch->failure, STATUS_NEGATIVE,
                "there is a negative cycle, so shortest paths do not exist%s",
                batch->options->output ? ", and none were written" : "");
}

static json_t *distances_line(const Batch *batch, const ApspResult *result, const Route *path) {
    json_t *line = batch_graph_line(batch);
    json_object_update_new(
        line, json_pack("{sI so so si si}", "reachable_pairs", (json_int_t)result->reachable_pairs,
                        "distance_sum", line_number(length_text(batch, result->distance_sum).text),
                        "diameter", line_number(length_text(batch, result->diameter).text), "tile",
                        result->tile, "bits", result->bits));
    if (path && path->count)
        json_object_update_new(
            line, json_pack("{so so}", "path", names_of(batch, path->vertices, path->count),
                            "path_length", line_number(length_text(batch, path->length).text)));
    else if (path)
        json_object_update_new(line, json_pack("{sn sn}", "path", "path_length"));
    return line;
}

static void print_distances(const Batch *batch, const ApspResult *result, const Route *path) {
    batch_graph_rows(batch);
    batch_row(batch, "reachable pairs", "%" PRIu64, result->reachable_pairs);
    batch_row(batch, "distance sum", "%s", length_text(batch, result->distance_sum).text);
    batch_row(batch, "diameter", "%s", length_text(batch, result->diameter).text);
    if (path)
        print_route(batch, "path", path);
}

static bool report_distances(Batch *batch, const ApspResult *result, const uint32_t ends[2]) {
    Route route = {0}, *path = batch->options->path[0] ? &route : NULL;
    if (path && !apsp_path(&batch->input.graph, result, ends[0], ends[1], path, batch->failure))
        return false;
    bool json = batch->options->json;
    bool done = (!batch->output.stream || distances_write(batch, &result->distances)) &&
                batch_commit(batch);
    if (done && !json)
        print_distances(batch, result, path);
    if (done)
        batch_report(batch, &result->report, json ? distances_line(batch, result, path) : NULL);
    free(route.vertices);
    return done;
}

static bool find_ends(Batch *batch, uint32_t ends[2]) {
    const Graph *graph = &batch->input.graph;
    for (int i = 0; i < 2 && batch->options->path[i]; i++)
        if (!graph_find(graph, batch->options->path[i], &ends[i]))
            return fail(batch->failure, STATUS_INPUT,
                        "--path: %s has no vertex '%s'; its first is '%s' and its last '%s'",
                        batch->input.title, batch->options->path[i],
                        graph_name(graph, 0, &(GraphName){0}),
                        graph_name(graph, graph->vertex_count - 1, &(GraphName){0}));
    return true;
}

static bool work(Batch *batch) {
    const Graph *graph = &batch->input.graph;
    uint32_t ends[2] = {0};
    ApspResult result;
    const Options *options = batch->options;
    bool matrix = options->output || options->verify || options->path[0];
    batch->setup.cards = options->cards;
    if (!find_ends(batch, ends) ||
        (options->cards.count &&
         !device_open_cards(&options->cards, &batch->device, batch->failure)) ||
        !(matrix ? apsp_compute : apsp_summarize)(&batch->setup, graph, options->tile, &result,
                                                  batch->failure))
        return false;
    bool done = (!batch->options->verify || apsp_verify(graph, &result, batch->failure)) &&
                (result.negative_cycle.count ? report_cycle(batch, &result)
                                             : report_distances(batch, &result, ends));
    apsp_free(&result);
    return done;
}

bool command_apsp(const Options *options, Failure *failure) {
    static const BatchCommand apsp = {INPUT_GRAPH, .direction_matters = true, .writes = ".npy",
                                      .work = work};
    return batch_run(&apsp, options, failure);
}
