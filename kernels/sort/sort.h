/* A pass of the bitonic sort: the CUDA kernel and its CPU twin, and the rules that they share. */
#pragma once

#include <stdbool.h>

#include "kernels/shape.h"

typedef struct {
    uint32_t n;
    uint32_t k, j; /* runs of k are being merged, by comparing positions that are j apart */
    bool wide, floating, reverse;
    void *values;     /* moved as bits, so that a NaN keeps them */
    uint32_t *origin; /* NULL when unwatched */
} SortData;

typedef struct {
    void (*prepare)(void); /* loads the kernels before any is timed; NULL for the twin */
    void (*pass)(Shape shape, const SortData *data);
} SortKernels;

#ifdef __cplusplus
extern "C" {
#endif
const SortKernels *sort_plain(void);
const SortKernels *sort_twin(void);
#ifdef __cplusplus
}
#endif

/* The lower position of a pass's pair: the pair's number with a 0 put in at bit j. */
HOST_DEVICE uint32_t sort_pair_low(uint32_t pair, uint32_t j) {
    return 2 * pair - (pair & (j - 1));
}

/* Neighbouring runs of k go opposite ways. The run that the end of the input cuts short goes the
 * final way, so the padding that would complete it would never move, and need not exist. */
HOST_DEVICE bool sort_run_rises(uint32_t n, uint32_t k, uint32_t position, bool reverse) {
    uint32_t cut = n & (n - 1) ? n : 0;
    return (((position ^ cut) & k) == 0) != reverse;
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
