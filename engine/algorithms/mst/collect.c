/* Turns the marks on a forest's edges into its totals and its list, where the marks lie. */
#include <stdlib.h>

#include "engine/algorithms/mst/drivers.h"
#include "engine/run/driver.h"
#include "engine/trace/snapshot.h"

/* As many as a large card has warps. */
enum { STRETCHES = 8192 };

static const MstTunedKernels *kernels_for(bool gpu) {
#if WARPWALK_CUDA
    if (gpu)
        return mst_tuned();
#endif
    (void)gpu;
    return mst_tuned_twin();
}

static bool list_edges(Run *run, MstForest forest, const MstShare *shares, MstResult *result,
                       Failure *failure) {
    bool gpu = forest.edges;
    size_t bytes = result->edge_count * sizeof *result->edges;
    if (!run_reserve(run, 0, (double)bytes))
        return false;
    if (!(result->edges = host_allocate(bytes)))
        return fail(failure, STATUS_SYSTEM, "out of memory");
    if (!gpu)
        forest.edges = result->edges;
    else if (!run_upload(run, forest.shares, shares, forest.stretches * sizeof *shares))
        return false;
    kernels_for(gpu)->gather(shape_for((size_t)forest.stretches * MST_WARP), &forest);
    return !gpu || run_download(run, result->edges, forest.edges, bytes);
}

bool mst_collect(Run *run, MstForest forest, bool each_edge, MstResult *result, Failure *failure) {
    bool gpu = forest.edges;
    forest.stretch_edges = (forest.m / (STRETCHES * MST_WARP) + 1) * MST_WARP;
    forest.stretches = (forest.m + forest.stretch_edges - 1) / forest.stretch_edges;
    size_t bytes = forest.stretches * sizeof *forest.shares;
    MstShare *shares = host_allocate(bytes);
    if (!shares)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    forest.shares = gpu ? run_scratch(run, bytes) : shares;
    if (forest.shares)
        kernels_for(gpu)->weigh(shape_for((size_t)forest.stretches * MST_WARP), &forest);
    bool done = !gpu || run_download(run, shares, forest.shares, bytes);
    for (uint32_t i = 0; done && i < forest.stretches; i++) {
        shares[i].before = (uint32_t)result->edge_count;
        result->edge_count += shares[i].count;
        result->weight += shares[i].weight;
    }
    done = done && (!each_edge || list_edges(run, forest, shares, result, failure));
    free(shares);
    return done;
}
