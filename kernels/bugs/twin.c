/* The planted mistakes on the CPU. The two races play out one order of warps that a GPU is free to
 * choose, the same on every run. The other two leave what their kernels leave, bit for bit. */
#include "kernels/bugs/bugs.h"

#include <pthread.h>

#include "kernels/bugs/stop.h"
#include "kernels/mst/mst.h"
#include "kernels/triangles/triangles.h"

enum { WARP = 32 };

/* With no barrier to hold it, each warp goes through every stop before the next warp starts. */
static void pivot_warp_by_warp(Shape shape, const ApspData *data) {
    uint32_t first = data->pivot * data->tile, side = shape.block.x;
    uint32_t count = data->n - first < data->tile ? data->n - first : data->tile;
    for (uint32_t warp = 0; warp * WARP < side * side; warp++)
        for (uint32_t k = 0; k < count; k++)
            for (uint32_t i = 0; i < count; i++)
                for (uint32_t j = 0; j < count; j++)
                    if ((i % side * side + j % side) / WARP == warp)
                        try_stop(data, first + i, first + j, first + k);
}

static void rest_without_last_column(Shape shape, const ApspData *data) {
    (void)shape;
    for (uint32_t i = 0; i < data->n; i++)
        for (uint32_t j = 0; j < data->n - 1; j++)
            if (i / data->tile != data->pivot && j / data->tile != data->pivot)
                for (uint32_t k = 0; k < data->tile; k++)
                    try_stop(data, i, j, data->pivot * data->tile + k);
}

/* All the lanes of a warp load before any stores, so of those with one tail only the last counts.
 */
static void intersect_losing_credits(Shape shape, const TrianglesData *data) {
    triangles_twin()->intersect(shape, data);
    for (uint32_t arc = 0, last = 0; data->vertex_triangles && arc < data->m; arc++) {
        uint32_t tail = arc_tail(data->sorted[arc]);
        if (!data->arc_triangles[arc])
            continue;
        if (last < arc && last / WARP == arc / WARP && arc_tail(data->sorted[last]) == tail)
            data->vertex_triangles[tail] -= data->arc_triangles[last];
        last = arc;
    }
}

static void vertex_edge_last_of_equals(Shape shape, const MstData *data) {
    mst_twin()->vertex_edge(shape, data);
    for (uint32_t vertex = 0; vertex < data->n; vertex++)
        for (uint32_t i = data->first[vertex]; i < data->first[vertex + 1]; i++) {
            const uint32_t edge = data->incident[i], *ends = &data->edge_colors[2 * edge];
            if (ends[0] != ends[1] && data->weight[edge] == data->weight[data->vertex_edge[vertex]])
                data->vertex_edge[vertex] = edge;
        }
}

static ApspKernels barrier, edge_tile;
static TrianglesKernels atomic;
static MstKernels tie_break;

static void make_tables(void) {
    barrier = *apsp_twin();
    barrier.pivot = pivot_warp_by_warp;
    edge_tile = *apsp_twin();
    edge_tile.rest = rest_without_last_column;
    atomic = *triangles_twin();
    atomic.intersect = intersect_losing_credits;
    tie_break = *mst_twin();
    tie_break.vertex_edge = vertex_edge_last_of_equals;
}

static const void *made(const void *table) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
    return table;
}

const void *bug_barrier_twin(void) {
    return made(&barrier);
}

const void *bug_edge_tile_twin(void) {
    return made(&edge_tile);
}

const void *bug_atomic_twin(void) {
    return made(&atomic);
}

const void *bug_tie_break_twin(void) {
    return made(&tie_break);
}
