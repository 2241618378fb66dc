/* What the frames of the bitonic sort hold, and what they mean.
 *
 *   values  f32, f64, i32 or i64, 1 x n
 *   origin  u32, 1 x n  witness: where in the input each value started
 *
 * Round r merges runs of k = 2^r, in a launch for each j = k/2, k/4, ..., 1 that compares position
 * i with i ^ j. There is no padding: a position whose partner is past the end sits out, and the
 * directions of the runs are chosen so that this is safe. So ask sort_ascending, not i & k. */
#pragma once

#include "engine/trace/frame.h"

typedef struct {
    const Frame *frame;
    uint32_t n;
    uint32_t width; /* of the network: the least power of two that is at least n */
    uint32_t k, j;  /* 0 in frame 0 */
    bool reverse;
    const Buffer *values, *values_before; /* in frame 0 they are the same */
    const uint32_t *origin, *origin_before;
} SortFrame;

/* Costs nothing: call it for each drawing. */
SortFrame sort_frame(const Frame *frame);
bool sort_check(const Frame *frame);

/* Whether the run of `k` that holds `position` is being put in rising order. Any k of the network
 * will do, so that its other columns can be drawn. */
bool sort_ascending(const SortFrame *frame, uint32_t k, uint32_t position);

typedef struct {
    bool compared;      /* false in frame 0, or if the partner is past the end */
    uint32_t low, high; /* the two positions */
    bool ascending, swapped;
    uint32_t block, thread;
} SortPair;

/* What this launch did at a position. */
SortPair sort_explain(const SortFrame *frame, uint32_t position);

typedef struct {
    uint32_t compared, swapped; /* pairs */
    uint32_t first;             /* the low position of the first swap, if there is any */
} SortChanges;

SortChanges sort_changes(const SortFrame *frame);
