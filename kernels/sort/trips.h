/* How the tuned sort cuts the bitonic network into trips to memory, of one launch each.
 *
 * The pass (round, bit) compares wires that differ only in that bit, and a round's passes go from
 * bit round - 1 down to 0. A block that holds every combination of some bits, its tile, can run
 * passes on those bits by itself. In the same way a thread holds a few bits of the tile. */
#pragma once

#include <stdbool.h>

#include "kernels/base/shape.h"

enum {
    SORT_MIN_TILE_BITS = 10,
    SORT_MAX_TILE_BITS = 15,
    SORT_MIN_HELD_BITS = 4,
    SORT_MAX_HELD_BITS = 5,
    SORT_MAX_STEPS = 28,
    SORT_STRETCH_BITS = 4, /* memory is read and written in stretches of at least 2^this keys */
};

/* A block holds 2^tile keys, and each of its threads has 2^held of them in registers. If there
 * is more than one trip, `tile` must be over twice `held`. */
typedef struct {
    int tile, held;
} SortTiling;

/* Passes of one round that need no shared memory: first those across a warp, then the others. */
typedef struct __attribute__((aligned(4))) {
    uint8_t round;
    uint8_t shift;  /* the thread holds the tile's bits from this one up: 0, or at least `held` */
    uint8_t lanes;  /* a mask of the bits of the thread's number */
    uint8_t passes; /* a mask of the bits that it holds */
} SortStep;

typedef struct {
    int tile, held;  /* as in SortTiling */
    int low, gap;    /* the tile is a wire's `low` lowest bits, and the next ones after a gap */
    uint32_t spread; /* 2^gap, so that an address is one multiplication */
    int round, bit;  /* the first pass */
    int last_round;
    int passes;      /* in all */
    int load, store; /* the shifts at which threads read and write memory */
    bool backwards;  /* blocks start where the trip before ended, which is still in the cache */
    int step_count;  /* the first `held` rounds come before the steps */
    SortStep
        steps[SORT_MAX_STEPS + 1]; /* and one more, with no passes, to the shift of the store */
} SortTrip;

/* The passes of one round in a trip, as bits of the tile. */
typedef struct {
    int top, bottom;
} SortSpan;

#ifdef __cplusplus
extern "C" {
#endif
/* The fastest tiling for `count` keys in rows of 2^rounds. */
SortTiling sort_tiling(int rounds, size_t count, bool wide);
/* Moves on to the next trip, from a zeroed one to the first. False after the last. */
bool sort_next_trip(SortTrip *trip, int rounds, SortTiling tiling);
int sort_count_trips(int rounds, SortTiling tiling);
#ifdef __cplusplus
}
#endif

/* How far a place in a tile is from the tile's first wire. */
HOST_DEVICE uint32_t sort_tile_offset(const SortTrip *trip, uint32_t place) {
    uint32_t low = place & ((1u << trip->low) - 1);
    return low | (place - low) << trip->gap;
}

HOST_DEVICE uint32_t sort_tile_start(const SortTrip *trip, uint32_t tile) {
    uint32_t within_gap = tile & ((1u << trip->gap) - 1);
    return within_gap << trip->low | (tile - within_gap) << trip->tile;
}
