/* Reads the frames of Floyd-Warshall. */
#include "engine/apsp/explain.h"

#include <string.h>

#include "engine/apsp/route.h"

static Distances distances_of(const Frame *frame, uint32_t n) {
    const void *wide = frame_data(frame, "dist", ELEMENT_I64, n, n);
    return (Distances){wide ? wide : frame_data(frame, "dist", ELEMENT_I32, n, n), n, wide};
}

ApspFrame apsp_frame(const Frame *frame) {
    uint32_t n = frame->info->graph->vertex_count,
             tile = (uint32_t)frame_property(frame, "tile", 1);
    uint32_t round = (uint32_t)frame->launch.round;
    return (ApspFrame){.frame = frame,
                       .graph = frame->info->graph,
                       .phase = (ApspPhase)frame->launch.phase,
                       .n = n,
                       .tile = tile,
                       .tiles = (n + tile - 1) / tile,
                       .pivot_first = round ? (round - 1) * tile : 0,
                       .pivot_end = round * tile < n ? round * tile : n,
                       .now = distances_of(frame, n),
                       .before = distances_of(frame->previous ? frame->previous : frame, n),
                       .via = frame_data(frame, "via", ELEMENT_U16, n, n)};
}

bool apsp_check(const Frame *frame) {
    int64_t tile = frame_property(frame, "tile", 0);
    if (!frame->info->graph || tile < 1 || tile > APSP_MAX_TILE)
        return false;
    ApspFrame apsp = apsp_frame(frame);
    if (!apsp.now.cells || !apsp.via || apsp.phase > APSP_REST ||
        (uint32_t)frame->launch.round > apsp.tiles ||
        (apsp.phase == APSP_START) != (frame->launch.round == 0))
        return false;
    uint16_t highest = 0;
#pragma omp simd reduction(max : highest)
    for (size_t i = 0; i < (size_t)apsp.n * apsp.n; i++)
        highest = apsp.via[i] > highest ? apsp.via[i] : highest;
    return highest <= apsp.n;
}

static bool in_pivot(const ApspFrame *frame, uint32_t vertex) {
    return vertex >= frame->pivot_first && vertex < frame->pivot_end;
}

/* The phase of each round that works on the cell. */
static ApspPhase phase_of(const ApspFrame *frame, uint32_t from, uint32_t to) {
    return (ApspPhase)(APSP_REST - in_pivot(frame, from) - in_pivot(frame, to));
}

bool apsp_active(const ApspFrame *frame, uint32_t from, uint32_t to) {
    return phase_of(frame, from, to) == frame->phase;
}

/* Blocks are numbered as if the pivot's tile were not there. */
static uint32_t block_of(const ApspFrame *frame, uint32_t vertex) {
    return vertex / frame->tile - (vertex >= frame->pivot_end);
}

ApspCell apsp_explain(const ApspFrame *frame, uint32_t from, uint32_t to) {
    uint32_t via = frame->via[(size_t)from * frame->n + to];
    ApspCell cell = {from, to, distances_at(&frame->before, from, to),
                     distances_at(&frame->now, from, to), .shortened = via != 0};
    if (via) {
        cell.via = via - 1;
        cell.first_leg = distances_at(&frame->now, from, cell.via);
        cell.second_leg = distances_at(&frame->now, cell.via, to);
    }
    if (!apsp_active(frame, from, to))
        return cell;
    cell.thread = (Extent){to % frame->tile % APSP_MAX_BLOCK_SIDE,
                           from % frame->tile % APSP_MAX_BLOCK_SIDE, 0};
    if (frame->phase == APSP_REST)
        cell.block = (Extent){block_of(frame, to), block_of(frame, from), 0};
    else if (frame->phase == APSP_CROSS)
        cell.block = in_pivot(frame, from) ? (Extent){block_of(frame, to), 0, 0}
                                           : (Extent){block_of(frame, from), 1, 0};
    return cell;
}

#define DEFINE_COUNT_ROW(bits)                                                                     \
    static void count_row_##bits(const void *now, const void *before, uint32_t n,                  \
                                 ApspChanges *changes) {                                           \
        const int##bits##_t *cells = now, *old = before;                                           \
        uint32_t changed = 0, new_paths = 0;                                                       \
        _Pragma("omp simd reduction(+ : changed, new_paths)") for (uint32_t to = 0; to < n;        \
                                                                   to++) {                         \
            changed += cells[to] != old[to];                                                       \
            new_paths += (cells[to] != old[to]) & (old[to] >= APSP_INFINITY_##bits);               \
        }                                                                                          \
        changes->changed += changed;                                                               \
        changes->new_paths += new_paths;                                                           \
    }

DEFINE_COUNT_ROW(32)
DEFINE_COUNT_ROW(64)

ApspChanges apsp_changes(const ApspFrame *frame) {
    ApspChanges changes = {0};
    const char *now = frame->now.cells, *before = frame->before.cells;
    size_t size = frame->now.wide ? 8 : 4, row = frame->n * size;
    if (now == before || frame->now.wide != frame->before.wide)
        return changes;
    for (uint32_t from = 0; from < frame->n; from++, now += row, before += row) {
        bool first = !changes.changed;
        (frame->now.wide ? count_row_64 : count_row_32)(now, before, frame->n, &changes);
        if (!first || !changes.changed)
            continue;
        changes.from = from;
        while (!memcmp(now + changes.to * size, before + changes.to * size, size))
            changes.to++;
    }
    return changes;
}

Route apsp_route(const ApspFrame *frame, uint32_t from, uint32_t to) {
    Route route;
    uint32_t limit =
        phase_of(frame, from, to) <= frame->phase ? frame->pivot_end : frame->pivot_first;
    route_find(frame->graph, from, to, distances_at(&frame->now, from, to), limit, &route);
    return route;
}

Route apsp_negative_cycle(const ApspFrame *frame) {
    Route cycle = {0};
    for (uint32_t v = 0; v < frame->n; v++)
        if (distances_at(&frame->now, v, v) < 0) {
            route_negative_cycle(frame->graph, v, frame->pivot_end, &cycle);
            break;
        }
    return cycle;
}
