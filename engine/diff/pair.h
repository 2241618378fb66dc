/* The same buffer in two runs: finding it, and telling which of its cells differ. */
#pragma once

#include "engine/diff/tolerance.h"
#include "engine/trace/frame.h"

enum { SIDES = 2 };

typedef struct {
    /* As they are to be read: one with no name takes its partner's name, type and shape. Two that
     * are named may differ in all but the name. */
    Buffer buffers[SIDES];
    const void *before[SIDES]; /* their contents a step earlier; NULL if they are new */
    Tolerance tolerance;
} Pair;

/* A frame's buffers and then its constants, from 0; NULL past the last. */
const Buffer *pair_buffer_at(const Frame *frame, size_t index);

/* The buffer or constant of `other` that stands for one of another run: that of the same name, or
 * if just one of them has a name, that of the same size and place in the order of allocation. */
const Buffer *pair_partner(const Buffer *buffer, const Frame *frame, const Frame *other);

/* Pairs pair_buffer_at(frames[0], index). False if it has no partner. */
bool pair_at(const Frame *const frames[SIDES], size_t index, Tolerance tolerance, Pair *pair);

/* The rest need this: as many cells on each side. */
bool pair_comparable(const Pair *pair);

/* Values are compared, not bits: 0 equals -0, any NaN equals any other, and types may differ. */
bool pair_differs(const Pair *pair, size_t index);
/* Whether nothing has written the cell on one side, while the other side, which has no marker to
 * say so, did not change it in this step. It then holds leftovers, which never differ. */
bool pair_leftover(const Pair *pair, size_t index);
/* Whether the step left the cell as it was on this side. */
bool pair_kept(const Pair *pair, int side, size_t index);
/* The first cell from `index` on whose bits may differ, or else the count of cells. */
size_t pair_next_unlike(const Pair *pair, size_t index);
