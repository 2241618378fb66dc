/* An input as an algorithm needs it. */
#pragma once

#include "engine/input/input.h"
#include "engine/run/algorithm.h"

/* input_open_graph or input_open_numbers, with the algorithm's needs added to `options`. Every
 * command and screen opens an algorithm's input through this. */
bool algorithm_open_input(const Algorithm *algorithm, const char *name, const InputOptions *options,
                          Input *input, Failure *failure);

/* driver_undirected for a driver: a large graph is made undirected on its GPU. */
const Graph *driver_undirected_on(const RunSetup *setup, const Graph *graph, Graph *copy,
                                  Failure *failure);
