/* The descriptor of Borůvka's algorithm, with its benchmark and planted bug. */
#include "engine/algorithms/mst/explain.h"
#include "engine/algorithms/mst/mst.h"
#include "engine/run/measure.h"
#include "graphs/edges.h"

static bool run(const RunSetup *setup, const Job *job, Failure *failure) {
    return mst_compute(setup, job->graph, false, NULL, failure);
}

static bool run_timed(const RunSetup *setup, const Job *job, BenchmarkAnswer *answer,
                      Failure *failure) {
    MstResult result;
    if (!mst_compute(setup, job->graph, false, &result, failure))
        return false;
    answer->checksum = result.weight + (WeightSum)result.edge_count;
    mst_free(&result);
    return true;
}

static bool find_ceiling(const Device *device, const Job *job, const BenchmarkAnswer *answer,
                         Ceiling *ceiling, Failure *failure) {
    (void)answer;
    return measure_ceiling(device, EDGE_BYTES * job->graph->edge_count, "reading the edges",
                           ceiling, failure);
}

BUG_DECLARE(mst, tie_break);
static const Bug bugs[] = {
    {"tie-break", "mst", "mst_vertex_edge", "grid:5", 0, BUG_CODE(mst, tie_break)}, {0}};

const Algorithm mst_algorithm = {
    .name = "mst",
    .title = "Borůvka",
    .summary = "the minimum spanning forest",
    .input = TAKES_GRAPH,
    .default_input = "villages",
    .samples = "metro villages river islands wheel grid:6 geometric:40 random:16 rmat:5 complete:7",
    .repeatable = true,
    .tuned_inside = true,
    .run = run,
    .check = mst_check,
    .bugs = bugs,
    .benchmark = {.gpu_input = "rmat:19",
                  .cpu_input = "rmat:16",
                  .unit = "edges",
                  .work = measure_edges,
                  .run = run_timed,
                  .ceiling = find_ceiling},
};
