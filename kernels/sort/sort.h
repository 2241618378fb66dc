/* The bitonic sort: its kernels and their CPU counterparts, and the rules that they share. */
#pragma once

#include <stdbool.h>

#include "kernels/sort/steps.h"

/* Rows are sorted each on its own, and a single list is one row. The network has 2^rounds wires
 * for each row: wire w is column w % 2^rounds of row w / 2^rounds, if the row is that long. */
typedef struct {
    uint32_t n, columns; /* the last row may have fewer */
    int rounds;
    uint32_t k, j; /* plain: runs of k are being merged, by comparing positions that are j apart */
    bool wide, floating, reverse;
    bool coded;       /* tuned, on a GPU: between trips, memory holds keys in place of values */
    void *values;     /* moved as bits, so that a NaN keeps them */
    uint32_t *origin; /* plain; NULL when unwatched */
} SortData;

typedef struct {
    void (*prepare)(void); /* loads the kernels before any is timed; NULL for the twin */
    void (*pass)(Shape shape, const SortData *data);
} SortKernels;

/* A trip on some of its tiles, with a block for each. */
typedef struct {
    SortTrip trip;
    Shape shape;
    uint32_t first_tile;
    int queue; /* 1 and 2 run beside each other, and in order with 0 */
} SortLaunch;

typedef struct {
    /* Loads the kernels, and shrinks the tile if the device cannot hold it. NULL for the twin. */
    SortTiling (*prepare)(SortTiling wanted, const SortData *data);
    size_t (*cache_bytes)(void); /* of the L2 cache; NULL for the twin */
    void (*trip)(const SortLaunch *launch, const SortData *data, GpuStream *stream);
} SortTunedKernels;

#ifdef __cplusplus
extern "C" {
#endif
const SortKernels *sort_plain(void);
const SortKernels *sort_twin(void);
const SortTunedKernels *sort_tuned(void);
const SortTunedKernels *sort_tuned_twin(void);
#ifdef __cplusplus
}
#endif

/* The rounds that sort a row of this length. */
static inline int sort_rounds(uint32_t columns) {
    return columns > 1 ? 32 - __builtin_clz(columns - 1) : 0;
}

/* Where a wire is among the values. It exists if its column is below its row's length. */
typedef struct {
    uint32_t position, column, length;
} SortPlace;

HOST_DEVICE SortPlace sort_place(const SortData *data, uint32_t wire) {
    uint32_t start = (wire >> data->rounds) * data->columns;
    uint32_t column = wire & ((1u << data->rounds) - 1);
    uint32_t left = start < data->n ? data->n - start : 0;
    SortPlace place = {start + column, column, left < data->columns ? left : data->columns};
    return place;
}

HOST_DEVICE bool sort_wire_exists(const SortData *data, uint32_t wire) {
    SortPlace place = sort_place(data, wire);
    return place.column < place.length;
}

HOST_DEVICE size_t sort_wires(const SortData *data) {
    return (size_t)((data->n + data->columns - 1) / data->columns) << data->rounds;
}

/* The lower wire of a pass's pair: the pair's number with a 0 put in at bit j. */
HOST_DEVICE uint32_t sort_pair_low(uint32_t pair, uint32_t j) {
    return 2 * pair - (pair & (j - 1));
}

/* Bit r says whether the run of 2^r that holds a place goes against the final order. Neighbouring
 * runs go opposite ways. The one that the end of the row cuts short goes the final way, so the
 * padding that would complete it would never move, and need not exist. */
HOST_DEVICE uint32_t sort_contrary_runs(SortPlace place) {
    return place.column ^ (place.length & (place.length - 1) ? place.length : 0);
}

HOST_DEVICE bool sort_run_rises(SortPlace place, uint32_t k, bool reverse) {
    return !(sort_contrary_runs(place) & k) != reverse;
}

/* Integers in the order of the values that have these bits, with -0 before 0 and every NaN last. */
HOST_DEVICE int32_t sort_rank_32(int32_t bits, bool floating) {
    int32_t rank = (bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : bits ^ (bits >> 31 & INT32_MAX);
    return floating ? rank : bits;
}

HOST_DEVICE int64_t sort_rank_64(int64_t bits, bool floating) {
    int64_t rank =
        (bits & INT64_MAX) > 0x7ff0000000000000 ? INT64_MAX : bits ^ (bits >> 63 & INT64_MAX);
    return floating ? rank : bits;
}
