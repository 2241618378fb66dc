/* The driver of blocked Floyd-Warshall. */
#include "engine/apsp/apsp.h"

#include <stdlib.h>

#include "engine/apsp/explain.h"
#include "engine/apsp/route.h"
#include "engine/driver.h"

extern const char embedded_kernels_apsp_plain_cu[];

typedef struct {
    Run *run;
    const ApspKernels *kernels;
    ApspData data;
    bool negative_weights;
    uint32_t negative_cycle; /* non-zero once the diagonal shows one */
} Driver;

/* A path or cycle that repeats no vertex has at most n edges, and uses none more than twice. If the
 * heaviest that it could be is finite in 32 bits, those do. A Graph's paths always fit in 64. */
static void inspect_weights(Driver *driver, const Graph *graph) {
    WeightSum heaviest = 0, all = 0;
    for (size_t i = 0; i < graph->edge_count + graph->negative_loop_count; i++) {
        int64_t weight = i < graph->edge_count ? graph->weight[i]
                                               : graph->negative_loop_weight[i - graph->edge_count];
        driver->negative_weights |= weight < 0;
        heaviest = llabs(weight) > heaviest ? llabs(weight) : heaviest;
        all += llabs(weight);
    }
    driver->data.wide =
        heaviest * graph->vertex_count >= APSP_INFINITY_32 && 2 * all >= APSP_INFINITY_32;
}

static size_t length_size(const ApspData *data) {
    return data->wide ? sizeof(int64_t) : sizeof(int32_t);
}

static bool allocate(Driver *driver, const Graph *graph, bool gpu) {
    Run *run = driver->run;
    ApspData *data = &driver->data;
    double cells = (double)data->n * data->n, matrix = cells * (double)length_size(data);
    double witness = run_watched(run) ? cells * sizeof *data->via : 0;
    if (!run_reserve(run, matrix + witness + (gpu ? 16.0 * (double)graph->edge_count : 0),
                     gpu ? matrix : 0))
        return false;
    data->dist = run_buffer(run, "dist", data->wide ? ELEMENT_I64 : ELEMENT_I32, data->n, data->n);
    if (run_watched(run))
        data->via = run_buffer(run, "via", ELEMENT_U16, data->n, data->n);
    data->negative = run_scratch(run, sizeof *data->negative);
    if (!gpu)
        data->panel = run_scratch(run, data->tile * apsp_panel_stride(data->n) * length_size(data));
    return run_ok(run);
}

static bool fill_matrix(Driver *driver, const Graph *graph) {
    Run *run = driver->run;
    const ApspData *data = &driver->data;
    size_t count = graph->edge_count;
    ApspEdges edges = {count, run_input(run, graph->from, count * sizeof *graph->from),
                       run_input(run, graph->to, count * sizeof *graph->to),
                       run_input(run, graph->weight, count * sizeof *graph->weight),
                       graph->directed};
    if (!run_ok(run))
        return false;
    driver->kernels->prepare(data, &edges);
    for (uint32_t i = 0; i < graph->negative_loop_count; i++) {
        size_t cell = graph->negative_loop_vertex[i] * ((size_t)data->n + 1);
        const int64_t *wide = &graph->negative_loop_weight[i];
        int32_t narrow = (int32_t)*wide;
        run_upload(run, (char *)data->dist + cell * length_size(data),
                   data->wide ? (const void *)wide : &narrow, length_size(data));
        driver->negative_cycle = 1;
    }
    return run_ok(run);
}

/* False once there is no more to do. */
static bool launch(Driver *driver, const char *name, ApspPhase phase, Extent grid, ApspStep *step) {
    const ApspData *data = &driver->data;
    uint32_t side = data->tile < APSP_MAX_BLOCK_SIDE ? data->tile : APSP_MAX_BLOCK_SIDE;
    Launch launch = {name,
                     {grid, {side, side, 1}},
                     {{"n", data->n}, {"tile", data->tile}, {"pivot", data->pivot}},
                     (int)data->pivot + 1,
                     phase};
    if (driver->negative_cycle || !run_launch(driver->run, &launch))
        return false;
    step(launch.shape, data);
    return run_launched(driver->run) &&
           (!driver->negative_weights || run_download(driver->run, &driver->negative_cycle,
                                                      data->negative, sizeof *data->negative));
}

static void run_rounds(Driver *driver) {
    const ApspKernels *kernels = driver->kernels;
    ApspData *data = &driver->data;
    uint32_t tiles = (data->n + data->tile - 1) / data->tile, others = tiles - 1;
    if (!driver->negative_weights)
        run_expect(driver->run, tiles > 1 ? 3 * tiles : tiles, (int)tiles);
    for (bool more = run_begin(driver->run); more && data->pivot < tiles; data->pivot++)
        more = launch(driver, "apsp_pivot", APSP_PIVOT, (Extent){1, 1, 1}, kernels->pivot) &&
               others &&
               launch(driver, "apsp_cross", APSP_CROSS, (Extent){others, 2, 1}, kernels->cross) &&
               launch(driver, "apsp_rest", APSP_REST, (Extent){others, others, 1}, kernels->rest);
}

static void summarize(ApspResult *result) {
    const Distances *distances = &result->distances;
    uint64_t pairs = 0;
    WeightSum sum = 0;
    int64_t longest = INT64_MIN;
#pragma omp parallel for reduction(+ : pairs, sum) reduction(max : longest) if (distances->n > 1024)
    for (uint32_t from = 0; from < distances->n; from++)
        for (uint32_t to = 0; to < distances->n; to++) {
            int64_t length = distances_at(distances, from, to);
            if (length == APSP_NO_PATH || from == to)
                continue;
            pairs++;
            sum += length;
            longest = length > longest ? length : longest;
        }
    result->reachable_pairs = pairs;
    result->distance_sum = sum;
    result->diameter = pairs ? longest : 0;
}

static bool collect(Driver *driver, const Graph *graph, ApspResult *result, Failure *failure) {
    const ApspData *data = &driver->data;
    result->tile = (int)data->tile;
    if (!driver->negative_cycle) {
        result->distances = (Distances){run_take(driver->run, data->dist), data->n, data->wide};
        return result->distances.cells;
    }
    if (!route_negative_cycle(graph, 0, data->n, &result->negative_cycle))
        return fail(failure, STATUS_SYSTEM, "out of memory");
    return result->negative_cycle.count ||
           fail(failure, STATUS_SYSTEM, "the device found a negative cycle that the graph lacks");
}

bool apsp_compute(const RunSetup *setup, const Graph *graph, int tile, ApspResult *result,
                  Failure *failure) {
    if (result)
        *result = (ApspResult){0};
    if (tile < 0 || tile > APSP_MAX_TILE)
        return fail(failure, STATUS_INPUT, "the tile must be from 1 to %d", APSP_MAX_TILE);
    if ((setup->watcher || setup->trace_path) && graph->vertex_count > UINT16_MAX)
        return fail(failure, STATUS_INPUT,
                    "apsp can be watched or traced on up to %d vertices, and this graph has %u",
                    UINT16_MAX, graph->vertex_count);
    Driver driver = {
        run_open(setup, &(RunKind){"apsp", KERNEL_PLAIN, embedded_kernels_apsp_plain_cu}, failure),
        DRIVER_KERNELS(apsp, setup),
        .data = {.n = graph->vertex_count, .tile = tile ? (uint32_t)tile : APSP_DEFAULT_TILE}};
    if (!driver.run)
        return false;
    inspect_weights(&driver, graph);
    if (allocate(&driver, graph, setup->device->gpu) && fill_matrix(&driver, graph)) {
        run_graph(driver.run, graph, graph);
        run_property(driver.run, "tile", driver.data.tile);
        run_rounds(&driver);
    }
    if (!result)
        return run_close(driver.run, NULL);
    bool collected = run_ok(driver.run) && collect(&driver, graph, result, failure);
    if (!run_close(driver.run, &result->report) || !collected) {
        apsp_free(result);
        return false;
    }
    summarize(result);
    return true;
}

void apsp_free(ApspResult *result) {
    free(result->negative_cycle.vertices);
    free((void *)result->distances.cells);
    *result = (ApspResult){0};
}

bool apsp_path(const Graph *graph, const ApspResult *result, uint32_t from, uint32_t to,
               Route *route, Failure *failure) {
    int64_t length = distances_at(&result->distances, from, to);
    return route_find(graph, from, to, length, graph->vertex_count, route) ||
           fail(failure, STATUS_SYSTEM, "out of memory");
}
