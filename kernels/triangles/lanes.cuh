/* What the lanes of a warp, or the threads of a block, work out together. */
#pragma once

#include "kernels/base/shape.h"

constexpr uint32_t WARP = 32, ALL = ~0U;

__device__ static uint32_t lane() {
    return threadIdx.x % WARP;
}

__device__ static uint32_t lanes_below() {
    return (1U << lane()) - 1;
}

/* The sum over `lanes` lanes side by side, in the first of them. */
template <typename T> __device__ static T sum_of(T value, uint32_t lanes) {
    for (uint32_t half = lanes / 2; half; half /= 2)
        value += __shfl_down_sync(ALL, value, half);
    return value;
}

/* The sum over the block's threads before this one, and in `all` over all of them. */
__device__ static uint32_t sum_before(uint32_t value, uint32_t &all) {
    __shared__ __align__(16) uint32_t of_warps[SHAPE_BLOCK / WARP];
    uint32_t sum = value;
    for (uint32_t step = 1; step < WARP; step *= 2) {
        uint32_t below = __shfl_up_sync(ALL, sum, step);
        sum += lane() >= step ? below : 0;
    }
    if (lane() == WARP - 1)
        of_warps[threadIdx.x / WARP] = sum;
    __syncthreads();
    all = 0;
    for (uint32_t warp = 0; warp < SHAPE_BLOCK / WARP; warp++) {
        sum += warp < threadIdx.x / WARP ? of_warps[warp] : 0;
        all += of_warps[warp];
    }
    return sum - value;
}

/* Of the lanes side by side that hold this lane's value, those that say `among`. */
__device__ static uint32_t run_of(uint32_t value, bool among) {
    uint32_t opens = __ballot_sync(ALL, __shfl_up_sync(ALL, value, 1) != value) | 1;
    uint32_t up_to_mine = 2 * lanes_below() + 1, later = opens & ~up_to_mine;
    return __ballot_sync(ALL, among) & ALL << (31 - __clz(opens & up_to_mine)) &
           ((later & -later) - 1);
}
