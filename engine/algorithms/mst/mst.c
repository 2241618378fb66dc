/* Runs one of the drivers. */
#include "engine/algorithms/mst/mst.h"

#include <stdlib.h>

#include "engine/algorithms/inputs.h"
#include "engine/algorithms/mst/drivers.h"

extern const KernelImage image_mst_plain, image_mst_tuned;

bool mst_compute(const RunSetup *setup, const Graph *graph, bool each_edge, MstResult *result,
                 Failure *failure) {
    if (result)
        *result = (MstResult){0};
    bool tuned = setup->kernel == KERNEL_TUNED;
    RunKind kind = {"mst", setup->kernel, .image = tuned ? &image_mst_tuned : &image_mst_plain};
    Run *run = run_open(setup, &kind, failure);
    if (!run)
        return false;
    Graph copy = {0};
    bool endless = false;
    const Graph *simple = driver_undirected_on(setup, graph, &copy, failure);
    if (simple) {
        run_graph(run, simple, graph);
        if (tuned)
            mst_drive_tuned(run, setup, simple, each_edge, result, failure);
        else
            endless = mst_drive_plain(run, setup, simple, each_edge, result, failure);
    }
    bool ok = run_close(run, result ? &result->report : NULL);
    if (result)
        result->components = graph->vertex_count - (uint32_t)result->edge_count;
    if (ok && result && endless)
        ok = fail(failure, STATUS_NEGATIVE,
                  "the chosen edges form a cycle, so these kernels would never finish");
    if (!ok && result)
        mst_free(result);
    graph_free(&copy);
    return ok;
}

void mst_load(void) {
#if WARPWALK_CUDA
    mst_tuned()->prepare();
#endif
}

void mst_free(MstResult *result) {
    free(result->edges);
    *result = (MstResult){0};
}
