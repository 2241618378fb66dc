/* The driver of the plain kernels. */
#include "engine/algorithms/mst/drivers.h"

#include <stdlib.h>

#include "engine/algorithms/mst/explain.h"
#include "engine/run/driver.h"

typedef struct {
    Run *run;
    const MstKernels *kernels;
    MstData data;
    MstCounters counters; /* as last read from the device */
    bool endless;
} MstDriver;

static void allocate(Run *run, const Graph *graph, const Incidence *incidence, MstData *data) {
    size_t n = data->n, m = data->m;
    Buffer first = buffer_of("first", ELEMENT_U32, 1, n + 1, incidence->first);
    Buffer incident = buffer_of("incident", ELEMENT_U32, 1, 2 * m, incidence->edges);
    run_constant(run, &first);
    run_constant(run, &incident);
    data->weight = run_input(run, graph->weight, m * sizeof *data->weight);
    data->first = run_input(run, incidence->first, (n + 1) * sizeof *data->first);
    data->incident = run_input(run, incidence->edges, 2 * m * sizeof *data->incident);
    data->color = run_buffer(run, "color", ELEMENT_U32, 1, n);
    data->vertex_edge = run_buffer(run, "vertex_edge", ELEMENT_U32, 1, n);
    data->color_edge = run_buffer(run, "color_edge", ELEMENT_U32, 1, n);
    data->parent = run_buffer(run, "parent", ELEMENT_U32, 1, n);
    data->forest = run_buffer(run, "forest", ELEMENT_U32, 1, m);
    data->edge_colors = run_buffer(run, "edge_colors", ELEMENT_U32, m, 2);
    data->counters =
        run_buffer(run, "counters", ELEMENT_U32, 1, sizeof(MstCounters) / sizeof(uint32_t));
    data->old_parent = run_buffer(run, "old_parent", ELEMENT_U32, 1, n);
}

/* Every vertex starts as a colour of its own. */
static bool initialize(Run *run, const Graph *graph, const MstData *data, Failure *failure) {
    size_t n = data->n, m = data->m;
    uint32_t *numbers = calloc((n > 2 * m ? n : 2 * m) + 1, sizeof *numbers);
    if (!numbers)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    for (uint32_t v = 0; v < n; v++)
        numbers[v] = v;
    run_upload(run, data->color, numbers, n * sizeof *numbers);
    run_upload(run, data->parent, numbers, n * sizeof *numbers);
    for (size_t e = 0; e < m; e++) {
        numbers[2 * e] = graph->from[e];
        numbers[2 * e + 1] = graph->to[e];
    }
    run_upload(run, data->edge_colors, numbers, 2 * m * sizeof *numbers);
    free(numbers);
    return run_fill(run, data->vertex_edge, 0xff, n * sizeof(uint32_t)) &&
           run_fill(run, data->color_edge, 0xff, n * sizeof(uint32_t));
}

static bool launch(MstDriver *driver, const char *name, MstPhase phase, int jump) {
    MstData *data = &driver->data;
    Launch launch = {name,
                     shape_for(phase == MST_CONTRACT ? data->m : data->n),
                     {{"n", data->n}, {"m", data->m}, {jump ? "jump" : NULL, jump}},
                     (int)data->round,
                     phase};
    if (!run_launch(driver->run, &launch))
        return false;
    if (phase == MST_VERTEX_EDGE && data->m > MST_THREAD_EDGES)
        run_details(
            driver->run,
            &(LaunchDetails){
                .unseen =
                    "So large a graph also has mst_hub_edge in this step, which is not followed."});
    if (phase == MST_JUMP) {
        uint32_t *spare = data->old_parent;
        data->old_parent = data->parent;
        data->parent = spare;
        run_swap(driver->run, data->parent, data->old_parent);
    }
    for (const MstKernels *kernels; (kernels = run_kernels(driver->run, driver->kernels));) {
        MstStep *steps[] = {[MST_VERTEX_EDGE] = kernels->vertex_edge,
                            kernels->color_edge,
                            kernels->hook,
                            kernels->jump,
                            kernels->recolor,
                            kernels->contract};
        steps[phase](launch.shape, data);
    }
    return run_launched(driver->run);
}

static bool read_counters(MstDriver *driver) {
    return run_download(driver->run, &driver->counters, driver->data.counters, sizeof(MstCounters));
}

/* A jump halves the depth of the trees and a round the colours, unless a bug has closed a cycle. */
static bool can_end(MstDriver *driver, int jump) {
    uint32_t max_jumps = 34 - (uint32_t)__builtin_clz(driver->data.n | 1);
    driver->endless = (uint32_t)jump > max_jumps || driver->data.round > max_jumps;
    return !driver->endless;
}

static bool jump_to_roots(MstDriver *driver) {
    for (int jump = 1;
         can_end(driver, jump) &&
         run_fill(driver->run, &driver->data.counters->unsettled, 0, sizeof(uint32_t)) &&
         launch(driver, "mst_jump", MST_JUMP, jump) && read_counters(driver);
         jump++)
        if (!driver->counters.unsettled)
            return true;
    return false;
}

static bool run_round(MstDriver *driver) {
    driver->data.round++;
    return launch(driver, "mst_vertex_edge", MST_VERTEX_EDGE, 0) &&
           launch(driver, "mst_color_edge", MST_COLOR_EDGE, 0) &&
           launch(driver, "mst_hook", MST_HOOK, 0) && jump_to_roots(driver) &&
           launch(driver, "mst_recolor", MST_RECOLOR, 0) &&
           launch(driver, "mst_contract", MST_CONTRACT, 0) && read_counters(driver);
}

static bool drive(MstDriver *driver, const Graph *graph, Incidence *incidence, Failure *failure) {
    Run *run = driver->run;
    MstData *data = &driver->data;
    *data = (MstData){.n = graph->vertex_count, .m = (uint32_t)graph->edge_count};
    if (!run_reserve(run, 24.0 * data->n + 28.0 * data->m, 8.0 * data->n + 16.0 * data->m) ||
        !incidence_build(graph, incidence, failure))
        return false;
    allocate(run, graph, incidence, data);
    if (driver->kernels->prepare)
        driver->kernels->prepare();
    bool ok = initialize(run, graph, data, failure) && run_begin(run);
    while (ok && driver->counters.inner_edges < data->m)
        ok = run_round(driver);
    return ok;
}

/* On the host, since the kernels have no edge's ends. A round fits in a byte, so the marks are
 * narrowed where they lie. */
static void collect(MstDriver *driver, const Graph *graph, bool each_edge, MstResult *result,
                    Failure *failure) {
    uint32_t *wide = run_take(driver->run, driver->data.forest), m = driver->data.m;
    if (!wide)
        return;
    uint8_t *narrow = (uint8_t *)wide;
    for (size_t e = 0; e < m; e++)
        narrow[e] = (uint8_t)wide[e];
    result->rounds = (int)driver->data.round;
    mst_collect(driver->run, (MstForest){m, .from = graph->from, graph->to, graph->weight, narrow},
                each_edge, result, failure);
    free(wide);
}

bool mst_drive_plain(Run *run, const RunSetup *setup, const Graph *graph, bool each_edge,
                     MstResult *result, Failure *failure) {
    MstDriver driver = {run, .kernels = DRIVER_KERNELS(mst, setup)};
    Incidence incidence = {0};
    bool ok = drive(&driver, graph, &incidence, failure);
    incidence_free(&incidence);
    if (ok && result)
        collect(&driver, graph, each_edge, result, failure);
    return driver.endless;
}
