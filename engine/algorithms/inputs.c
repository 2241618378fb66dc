/* Opening an algorithm's input, and dropping its directions. */
#include "engine/algorithms/inputs.h"

#include "engine/input/build.h"
#include "engine/run/driver.h"
#include "graphs/edges.h"

bool algorithm_open_input(const Algorithm *algorithm, const char *name, const InputOptions *options,
                          Input *input, Failure *failure) {
    InputOptions needs = *options;
    needs.graph.direction_matters = algorithm->direction_matters;
    needs.graph.weights_unused = algorithm->weights_unused;
    return (algorithm->input == TAKES_GRAPH ? input_open_graph
                                            : input_open_numbers)(name, &needs, input, failure);
}

const Graph *driver_undirected_on(const RunSetup *setup, const Graph *graph, Graph *copy,
                                  Failure *failure) {
    if (!graph->directed || graph->forward || graph->edge_count < BUILD_MIN_EDGES)
        return driver_undirected(graph, copy, failure);
    double needed = (double)graph->edge_count * EDGE_BYTES,
           there = (double)device_free_host_memory();
    if (needed > there) {
        failure_set(failure, STATUS_SYSTEM,
                    "making it undirected needs %s of memory, and what is free is only %s",
                    memory_text(needed).text, memory_text(there).text);
        return NULL;
    }
    bool done;
    *copy = graph_undirected_outline(graph);
    if (!build_on_gpu(setup->device, setup->mirror, copy, graph, false, &done, failure))
        return NULL;
    return done ? copy : driver_undirected(graph, copy, failure);
}
