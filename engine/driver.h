/* What the drivers and verifiers of the built-in algorithms share. */
#pragma once

#include "engine/run.h"

/* An algorithm's table of kernels for the setup's device. `plain` is the only kind so far, so it
 * also answers a wish for `tuned`, and the run says so. */
#if WARPWALK_CUDA
#define DRIVER_KERNELS(algorithm, setup)                                                           \
    ((setup)->device->gpu ? algorithm##_plain() : algorithm##_twin())
#else
#define DRIVER_KERNELS(algorithm, setup) algorithm##_twin()
#endif

/* `graph` if it is undirected, and else its undirected form, made in the zeroed `room`, which the
 * caller frees with graph_free. NULL on failure. */
const Graph *driver_undirected(const Graph *graph, Graph *room, Failure *failure);

/* Vertex v's edges are edges[first[v]] up to first[v + 1]: those that leave it in a directed graph,
 * and all that touch it in an undirected one. */
typedef struct {
    uint32_t *first, *edges;
} Incidence;

/* The caller frees it either way. */
bool incidence_build(const Graph *graph, Incidence *incidence, Failure *failure);
void incidence_free(Incidence *incidence);

static inline uint32_t other_end(const Graph *graph, uint32_t edge, uint32_t end) {
    return graph->from[edge] ^ graph->to[edge] ^ end;
}

/* For the checks of frames: whether there are `values`, and each is below `limit` or is `spare`. */
bool driver_all_below(const uint32_t *values, size_t count, size_t limit, uint32_t spare);
