/* The driver of triangle counting. */
#include "engine/algorithms/triangles/triangles.h"

#include <stdlib.h>

#include "engine/algorithms/inputs.h"
#include "engine/algorithms/triangles/explain.h"
#include "engine/algorithms/triangles/tuned.h"
#include "engine/run/driver.h"

extern const KernelImage image_triangles_plain;
extern const char embedded_kernels_triangles_tuned_cu[];

enum { MAX_BLOCK_SUMS = 1024 };

static bool allocate(Run *run, const Graph *graph, bool each_vertex, TrianglesData *data) {
    size_t n = data->n, m = data->m;
    if (!run_reserve(run, (double)(16 * n + 32 * m + data->workspace_bytes), 12.0 * (double)n))
        return false;
    data->from = run_input(run, graph->from, m * sizeof *data->from);
    data->to = run_input(run, graph->to, m * sizeof *data->to);
    data->degree = run_buffer(run, "degree", ELEMENT_U32, 1, n);
    data->arcs = run_buffer(run, "arcs", ELEMENT_U64, 1, m);
    data->sorted = run_buffer(run, "sorted", ELEMENT_U64, 1, m);
    data->first = run_buffer(run, "first", ELEMENT_U32, 1, n + 1);
    data->neighbors = run_buffer(run, "neighbors", ELEMENT_U32, 1, m);
    data->arc_triangles = run_buffer(run, "arc_triangles", ELEMENT_U32, 1, m);
    if (each_vertex || run_watched(run))
        data->vertex_triangles = run_buffer(run, "vertex_triangles", ELEMENT_U64, 1, n);
    data->block_sums = run_buffer(run, "block_sums", ELEMENT_U64, 1, data->blocks);
    data->total = run_buffer(run, "total", ELEMENT_U64, 1, 1);
    data->workspace = run_scratch(run, data->workspace_bytes);
    return run_ok(run);
}

static void run_steps(Run *run, const TrianglesKernels *own, const TrianglesData *data) {
    Shape edges = shape_for(data->m), both = shape_for(data->m > data->n ? data->m : data->n + 1);
    const struct {
        const char *name;
        Shape shape;
        int round;
    } steps[] = {
        [TRIANGLES_DEGREE] = {"triangles_degree", edges, 1},
        [TRIANGLES_ORIENT] = {"triangles_orient", edges, 1},
        [TRIANGLES_SORT] = {own->sort_name, .round = 1},
        [TRIANGLES_ADJACENCY] = {"triangles_adjacency", both, 1},
        [TRIANGLES_INTERSECT] = {"triangles_intersect", edges, 2},
        [TRIANGLES_REDUCE] = {"triangles_reduce", shape_for(data->blocks * SHAPE_BLOCK), 3},
        [TRIANGLES_TOTAL] = {"triangles_total", shape_for(1), 3},
    };
    int last = data->m ? TRIANGLES_TOTAL : TRIANGLES_START;
    run_expect(run, last, steps[last].round);
    /* Sorting zeros changes nothing, and CUB's kernels are then loaded before they are timed. */
    if (run_watched(run) && data->m)
        own->sort((Shape){0}, data);
    run_begin(run);
    for (int phase = TRIANGLES_DEGREE; phase <= last; phase++) {
        Launch launch = {steps[phase].name,
                         steps[phase].shape,
                         {{"n", data->n}, {"m", data->m}},
                         steps[phase].round,
                         phase};
        if (!run_launch(run, &launch))
            return;
        for (const TrianglesKernels *kernels; (kernels = run_kernels(run, own));) {
            TrianglesStep *calls[] = {[TRIANGLES_DEGREE] = kernels->degree,
                                      kernels->orient,
                                      kernels->sort,
                                      kernels->adjacency,
                                      kernels->intersect,
                                      kernels->reduce,
                                      kernels->total};
            calls[phase](launch.shape, data);
        }
        run_launched(run);
    }
}

static void drive(Run *run, const TrianglesKernels *kernels, const Graph *graph, bool each_vertex,
                  TrianglesResult *result) {
    TrianglesData data = {.n = graph->vertex_count, .m = (uint32_t)graph->edge_count};
    uint32_t blocks = shape_for(data.m).grid.x;
    data.blocks = blocks < MAX_BLOCK_SUMS ? blocks : MAX_BLOCK_SUMS;
    data.workspace_bytes = kernels->prepare(data.n, data.m);
    if (!allocate(run, graph, each_vertex, &data))
        return;
    run_steps(run, kernels, &data);
    if (!result)
        return;
    run_download(run, &result->triangles, data.total, sizeof *data.total);
    if (each_vertex) {
        result->vertex_triangles = run_take(run, data.vertex_triangles);
        result->degree = run_take(run, data.degree);
    }
}

bool triangles_compute(const RunSetup *setup, const Graph *graph, bool each_vertex,
                       TrianglesResult *result, Failure *failure) {
    if (result)
        *result = (TrianglesResult){0};
    bool tuned = setup->kernel == KERNEL_TUNED;
    if (tuned)
        triangles_load_tuned(setup);
    RunKind kind = {"triangles", setup->kernel, embedded_kernels_triangles_tuned_cu,
                    tuned ? NULL : &image_triangles_plain};
    Run *run = run_open(setup, &kind, failure);
    if (!run)
        return false;
    Graph copy = {0};
    const Graph *simple = driver_undirected_on(setup, graph, &copy, failure);
    if (simple) {
        run_graph(run, simple, graph);
        if (tuned)
            triangles_drive_tuned(run, setup, simple, each_vertex, result);
        else
            drive(run, DRIVER_KERNELS(triangles, setup), simple, each_vertex, result);
    }
    bool ok = run_close(run, result ? &result->report : NULL);
    if (!ok && result)
        triangles_free(result);
    graph_free(&copy);
    return ok;
}

void triangles_free(TrianglesResult *result) {
    free(result->vertex_triangles);
    free(result->degree);
    *result = (TrianglesResult){0};
}

double triangles_clustering(const TrianglesResult *result, uint32_t vertex) {
    double degree = result->degree[vertex];
    return degree < 2 ? 0 : 2 * (double)result->vertex_triangles[vertex] / (degree * (degree - 1));
}
