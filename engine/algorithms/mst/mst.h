/* The minimum spanning forest, by Borůvka's algorithm. Direction is ignored, and of two edges of
 * one weight the one whose pair of vertices comes first is the lighter. */
#pragma once

#include "engine/run/run.h"
#include "kernels/mst/tuned.h"

typedef struct {
    RunReport report;
    ForestEdge *edges; /* in the order of (from, to); NULL unless `each_edge` was asked for */
    size_t edge_count;
    int64_t weight; /* in the graph's units */
    uint32_t components;
    int rounds;
} MstResult;

/* After a success the caller frees `result`, which may be NULL for a run that is only watched. */
bool mst_compute(const RunSetup *setup, const Graph *graph, bool each_edge, MstResult *result,
                 Failure *failure);
void mst_free(MstResult *result);
/* On a GPU, loads the tuned kernels ahead of a run. */
void mst_load(void);

/* Checks the forest, edge for edge, by Kruskal's algorithm. A wrong one is STATUS_NEGATIVE. */
bool mst_verify(const Graph *graph, const MstResult *result, Failure *failure);
