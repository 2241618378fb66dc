/* What the frames of Floyd-Warshall hold, and what they mean.
 *
 *   dist  i32 or i64, n x n  the shortest length so far; read it with distances_at
 *   via   u16, n x n         witness: 1 + the vertex that last shortened the cell; 0 if none has
 *
 * Round r lets paths go through the pivot: the vertices of tile r - 1. It has three launches, but
 * only the first if there is just one tile. The run ends early, at the launch that makes a cell of
 * the diagonal negative; with a negative loop that is frame 0. */
#pragma once

#include "engine/apsp/apsp.h"

typedef enum { APSP_START, APSP_PIVOT, APSP_CROSS, APSP_REST } ApspPhase;

typedef struct {
    const Frame *frame;
    const Graph *graph;
    ApspPhase phase;
    uint32_t n, tile;
    uint32_t tiles;                  /* along a side, which is also the number of rounds */
    uint32_t pivot_first, pivot_end; /* this round's vertices, less `pivot_end`; 0, 0 in frame 0 */
    Distances now, before;           /* in frame 0 they are the same */
    const uint16_t *via;
} ApspFrame;

/* Costs nothing: call it for each drawing. */
ApspFrame apsp_frame(const Frame *frame);
bool apsp_check(const Frame *frame);

/* Whether this launch worked on the cell's tile. */
bool apsp_active(const ApspFrame *frame, uint32_t from, uint32_t to);

typedef struct {
    uint32_t from, to;
    int64_t before, now; /* lengths, or APSP_NO_PATH */
    /* Whether any launch so far has shortened it. If so, the last went through `via`, and the legs
     * are the present lengths to and from there. They add up to `now` if this launch did it. */
    bool shortened;
    uint32_t via;
    int64_t first_leg, second_leg;
    Extent block, thread; /* that own the cell in this launch, if it is active */
} ApspCell;

ApspCell apsp_explain(const ApspFrame *frame, uint32_t from, uint32_t to);

typedef struct {
    uint64_t changed;   /* cells that this launch shortened */
    uint64_t new_paths; /* of those, the ones that had no path before */
    uint32_t from, to;  /* the first of them, if there is any */
} ApspChanges;

/* Reads the whole matrix, so keep the answer for the frame. */
ApspChanges apsp_changes(const ApspFrame *frame);

/* The route that the cell stands for at this moment: it goes only through vertices that the cell
 * has been allowed so far. It has none if the cell is not the length of the shortest such route. */
Route apsp_route(const ApspFrame *frame, uint32_t from, uint32_t to);

/* A negative cycle if the diagonal shows that there is one; otherwise a route of no vertices. */
Route apsp_negative_cycle(const ApspFrame *frame);
