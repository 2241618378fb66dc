/* The two drivers behind mst_compute. Each works on an undirected graph in a run that is open. */
#pragma once

#include "engine/algorithms/mst/mst.h"

/* Each gives `result`, unless it is NULL, its rounds and what mst_collect does. The plain one
 * returns whether it was cut off, and its launches so far can be looked at. */
bool mst_drive_plain(Run *run, const RunSetup *setup, const Graph *graph, bool each_edge,
                     MstResult *result, Failure *failure);
void mst_drive_tuned(Run *run, const RunSetup *setup, const Graph *graph, bool each_edge,
                     MstResult *result, Failure *failure);

/* Fills in the result's edge count and weight, and with `each_edge` its edges. `forest` needs only
 * the graph and the marks. If those are on the GPU, its `edges` are room there for all edges; and
 * else they are NULL. */
bool mst_collect(Run *run, MstForest forest, bool each_edge, MstResult *result, Failure *failure);

/* The tuned driver in parts, so that a benchmark can solve again what is on the device. */
typedef struct {
    Run *run;
    const MstTunedKernels *kernels;
    MstTunedData data;
    uint32_t resident_blocks;
    bool heavy_waiting, gpu;
} MstTuned;

bool mst_tuned_load(MstTuned *driver, Run *run, const RunSetup *setup, const Graph *graph);
bool mst_tuned_solve(MstTuned *driver);
bool mst_tuned_collect(MstTuned *driver, bool each_edge, MstResult *result, Failure *failure);
/* What a run takes on a GPU, the graph included. */
double mst_tuned_bytes(const Graph *graph);
