/* A warp's place in a segment of a list. */
#pragma once

#include "kernels/mst/tuned.h"

constexpr uint32_t ALL_LANES = ~0U, NOWHERE = ~0U;

__device__ static inline uint32_t lane() {
    return threadIdx.x % MST_WARP;
}

__device__ static inline uint32_t warp_index() {
    return thread_index() / MST_WARP;
}

__device__ static inline uint32_t warp_count() {
    return gridDim.x * blockDim.x / MST_WARP;
}

/* The places from `next` on go to the lanes that want one, in order. All lanes call together. */
__device__ static inline uint32_t pack(uint32_t &next, bool wanted) {
    uint32_t lanes = __ballot_sync(ALL_LANES, wanted);
    uint32_t place = next + __popc(lanes & ((1U << lane()) - 1));
    next += __popc(lanes);
    return place;
}

/* A segment that a warp is packing. All lanes call together. */
struct Segment {
    const MstSegments &list;
    uint32_t index, first, kept = 0;

    __device__ Segment(const MstSegments &segments, uint32_t which)
        : list(segments), index(which), first(which * segments.capacity) {}

    __device__ bool exists() const {
        return index < list.count;
    }
    /* The end of its entries, and that of its share of `total` items. */
    __device__ uint32_t end() const {
        return first + list.used[index];
    }
    __device__ uint32_t end(uint32_t total) const {
        return min(first + list.capacity, total);
    }
    /* The next free slot, if the lane wants one. */
    __device__ uint32_t keep(bool wanted) {
        uint32_t slot = first + pack(kept, wanted);
        return wanted ? slot : NOWHERE;
    }
    __device__ void close() const {
        __syncwarp();
        if (lane() == 0)
            list.used[index] = kept;
    }
};
