/* The driver of the tuned kernels. */
#include "engine/algorithms/mst/drivers.h"

#include <assert.h>

#include "engine/algorithms/mst/explain.h"
#include "engine/run/driver.h"

/* Enough segments to fill a large card twice, and few enough that a late round is quick. */
enum { EDGE_SEGMENTS = 16384, COLOR_SEGMENTS = 32768 };

static double graph_bytes(const Graph *graph) {
    return 16.0 * (double)graph->edge_count;
}

double mst_tuned_bytes(const Graph *graph) {
    return graph_bytes(graph) + 17.0 * (double)graph->edge_count + 17.0 * graph->vertex_count +
           4.0 * (EDGE_SEGMENTS + COLOR_SEGMENTS);
}

static MstSegments divide(Run *run, const char *name, uint32_t items, uint32_t max_segments) {
    uint32_t capacity = ((items ? items - 1 : 0) / (max_segments * MST_WARP) + 1) * MST_WARP;
    uint32_t count = (items + capacity - 1) / capacity;
    return (MstSegments){count, capacity, run_buffer(run, name, ELEMENT_U32, 1, count)};
}

/* Such that the exact codes begin a little below the lightest of a sample. */
static int64_t choose_origin(const Graph *graph) {
    uint32_t m = (uint32_t)graph->edge_count;
    int64_t lightest = WEIGHT_MAX_SUM;
    for (uint32_t sample = 0; sample < mst_sample_count(m); sample++) {
        int64_t weight = graph->weight[mst_sampled_edge(m, sample)];
        lightest = weight < lightest ? weight : lightest;
    }
    return lightest + (1 << MST_EXACT_BITS) - (1 << MST_MANTISSA_BITS);
}

bool mst_tuned_load(MstTuned *driver, Run *run, const RunSetup *setup, const Graph *graph) {
    uint32_t n = graph->vertex_count, m = (uint32_t)graph->edge_count;
    *driver = (MstTuned){run,
                         DRIVER_TUNED_KERNELS(mst, setup),
                         {.n = n, .m = m},
                         UINT32_MAX,
                         false,
                         setup->device->gpu};
    MstTunedData *data = &driver->data;
    double in_place = driver->gpu ? 0 : graph_bytes(graph);
    if (!run_reserve(run, mst_tuned_bytes(graph) - in_place, 0))
        return false;
    if (driver->kernels->prepare)
        driver->resident_blocks = driver->kernels->prepare();
    data->light = m / 2 >= n ? n : 0; /* where they are at most half of all */
    data->origin = choose_origin(graph);
    data->from = run_input(run, graph->from, m * sizeof *data->from);
    data->to = run_input(run, graph->to, m * sizeof *data->to);
    data->weight = run_input(run, graph->weight, m * sizeof *data->weight);
    data->parent = run_buffer(run, "parent", ELEMENT_U32, 1, n);
    data->best = run_buffer(run, "best", ELEMENT_U64, 1, n);
    data->forest = run_buffer(run, "forest", ELEMENT_U8, 1, m);
    data->joined = run_watched(run) ? run_buffer(run, "joined", ELEMENT_U8, 1, n) : NULL;
    data->edges = run_buffer(run, "list", ELEMENT_U32, m, sizeof(MstEntry) / sizeof(uint32_t));
    data->colors = run_scratch(run, n * sizeof *data->colors);
    data->edge_segments = divide(run, "list_used", m, EDGE_SEGMENTS);
    data->color_segments = divide(run, "colors_used", n, COLOR_SEGMENTS);
    data->state = run_buffer(run, "state", ELEMENT_U32, 1, sizeof(MstState) / sizeof(uint32_t));
    run_property(run, "segment", data->edge_segments.capacity);
    return run_ok(run);
}

static Shape warps(uint32_t count) {
    return shape_for((size_t)count * MST_WARP);
}

static bool launch(MstTuned *driver, const char *name, MstPhase phase, Shape shape) {
    const MstTunedData *data = &driver->data;
    Launch launch = {
        name,
        shape,
        {{"n", data->n}, {"m", data->m}, {driver->heavy_waiting ? "light" : NULL, data->light}},
        data->round ? (int)data->round : 1,
        phase};
    if (!run_launch(driver->run, &launch))
        return false;
    for (const MstTunedKernels *kernels; (kernels = run_kernels(driver->run, driver->kernels));) {
        MstTunedStep *steps[] = {[MST_SAMPLE] = kernels->sample,
                                 kernels->light,
                                 kernels->admit,
                                 kernels->link,
                                 kernels->climb,
                                 kernels->shrink,
                                 kernels->flatten};
        steps[phase](shape, data);
    }
    return run_launched(driver->run);
}

/* Runs rounds until the list is empty. */
static bool use_up_list(MstTuned *driver) {
    MstTunedData *data = &driver->data;
    Shape colors = warps(data->color_segments.count), resident = colors;
    if (resident.grid.x > driver->resident_blocks)
        resident.grid.x = driver->resident_blocks;
    MstState state;
    while (run_download(driver->run, &state, data->state, sizeof state) &&
           state.next_round > data->round) {
        data->round++;
        launch(driver, "mst_link", MST_LINK, colors);
        launch(driver, "mst_climb", MST_CLIMB, resident);
        launch(driver, "mst_shrink", MST_SHRINK, warps(data->edge_segments.count));
    }
    return run_ok(driver->run);
}

bool mst_tuned_solve(MstTuned *driver) {
    Run *run = driver->run;
    MstTunedData *data = &driver->data;
    Shape edges = warps(data->edge_segments.count), colors = warps(data->color_segments.count);
    data->round = 0;
    if (!run_fill(run, data->forest, 0, data->m) ||
        !run_fill(run, data->state, 0, sizeof *data->state))
        return false;
    driver->kernels->start(colors, data);
    if (!run_begin(run) || !data->m)
        return run_ok(run);
    if (data->light) {
        driver->heavy_waiting = true;
        launch(driver, "mst_sample", MST_SAMPLE, warps(mst_sample_count(data->m)));
        launch(driver, "mst_light", MST_LIGHT, edges);
        use_up_list(driver);
        launch(driver, "mst_flatten", MST_FLATTEN, colors);
        driver->heavy_waiting = false;
    }
    return launch(driver, "mst_admit", MST_ADMIT, edges) && use_up_list(driver);
}

bool mst_tuned_collect(MstTuned *driver, bool each_edge, MstResult *result, Failure *failure) {
    const MstTunedData *data = &driver->data;
    MstForest forest = {data->m, .from = data->from, data->to, data->weight, data->forest};
    static_assert(sizeof *data->edges == sizeof *forest.edges, "the forest takes the list's place");
    if (driver->gpu)
        forest.edges = (ForestEdge *)data->edges;
    else if (each_edge && !run_watched(driver->run))
        run_release(driver->run, data->edges);
    result->rounds = (int)data->round;
    return mst_collect(driver->run, forest, each_edge, result, failure);
}

void mst_drive_tuned(Run *run, const RunSetup *setup, const Graph *graph, bool each_edge,
                     MstResult *result, Failure *failure) {
    MstTuned driver;
    if (mst_tuned_load(&driver, run, setup, graph) && mst_tuned_solve(&driver) && result)
        mst_tuned_collect(&driver, each_edge, result, failure);
}
