/* The steps of the tuned Borůvka's algorithm, on a GPU and on the CPU. Both leave the same buffers
 * after each step. */
#pragma once

#include <stdbool.h>

#include "kernels/base/shape.h"

#define MST_NO_OFFER UINT64_MAX

enum { MST_WARP = 32, MST_SAMPLES = 1024, MST_HOPS = 16 };

/* An edge of the work list. */
typedef struct {
    uint32_t one, other; /* the colours of its ends */
    uint32_t code;       /* mst_code of its weight less the origin */
    uint32_t edge;
} __attribute__((aligned(16))) MstEntry;

/* A list in `count` segments of `room` slots. One warp owns a segment, and keeps its `used` entries
 * at the front and in order. So the list shrinks in place with no shared counter, and of two edges
 * the lower has the lower slot. */
typedef struct {
    uint32_t count, capacity;
    uint32_t *used;
} MstSegments;

typedef struct {
    uint32_t pivot;      /* the heaviest of the light edges */
    uint32_t next_round; /* one more than the current while the list holds any edge */
} MstState;

typedef struct {
    uint32_t n, m;
    const uint32_t *from, *to;
    const int64_t *weight;
    int64_t origin;   /* the weight that codes are counted from */
    uint32_t *parent; /* a colour is a vertex that is its own parent */
    uint64_t *best;   /* for each colour, the least mst_offer */
    uint8_t *forest;  /* for each edge, the round that took it, or 0 */
    uint8_t *joined;  /* for a watcher, or NULL: the round in which a colour joined another */
    MstEntry *edges;
    uint32_t *colors; /* those that may still grow */
    MstSegments edge_segments, color_segments;
    MstState *state;
    uint32_t round; /* 0 before the first */
    uint32_t light; /* about how many edges go first; 0: all go together */
} MstTunedData;

typedef void MstTunedStep(Shape shape, const MstTunedData *data);

typedef struct {
    uint32_t from, to; /* from < to */
    int64_t weight;
} __attribute__((aligned(16))) ForestEdge;

/* What the forest has of one stretch of the graph's edges. */
typedef struct {
    int64_t weight;
    uint32_t count;
    uint32_t before; /* its edges in the earlier stretches */
} MstShare;

/* A finished forest, on its way from marks to a list. */
typedef struct {
    uint32_t m, stretches, stretch_edges;
    const uint32_t *from, *to;
    const int64_t *weight;
    const uint8_t *taken; /* for each edge, the round that took it, or 0 */
    MstShare *shares;
    ForestEdge *edges;
} MstForest;

typedef void MstForestStep(Shape shape, const MstForest *forest);

typedef struct {
    /* Loads the kernels, and tells how many blocks of `climb` run at once. NULL on the CPU. */
    uint32_t (*prepare)(void);
    MstTunedStep *start, *sample, *light, *admit, *link, *climb, *shrink, *flatten;
    MstForestStep *weigh, *gather;
} MstTunedKernels;

#ifdef __cplusplus
extern "C" {
#endif
const MstTunedKernels *mst_tuned(void);
const MstTunedKernels *mst_tuned_twin(void);
#ifdef __cplusplus
}
#endif

enum { MST_EXACT_BITS = 30, MST_MANTISSA_BITS = 24 };

/* A weight in 32 bits, never in the wrong order. Below 2^30 either side of zero it is exact, and
 * beyond that it is rounded to 25 bits, as a float would be. */
HOST_DEVICE uint32_t mst_code(int64_t weight) {
    uint64_t size = (uint64_t)(weight < 0 ? ~weight : weight);
    uint32_t code = (uint32_t)size;
    if (size >> MST_EXACT_BITS) {
#ifdef __CUDA_ARCH__
        int top = 63 - __clzll((long long)size);
#else
        int top = 63 - __builtin_clzll(size);
#endif
        code = (1U << MST_EXACT_BITS) + ((uint32_t)(top - MST_EXACT_BITS) << MST_MANTISSA_BITS) +
               (uint32_t)(size >> (top - MST_MANTISSA_BITS));
    }
    return (weight < 0 ? ~code : code) ^ 0x80000000U;
}

/* What an edge offers a colour: the code of its weight, then its slot. */
HOST_DEVICE uint64_t mst_offer(uint32_t code, uint32_t slot) {
    return (uint64_t)code << 32 | slot;
}

HOST_DEVICE bool mst_offer_is_exact(uint64_t offer) {
    return (uint32_t)(offer >> 32) - (1U << MST_EXACT_BITS) < 1U << (MST_EXACT_BITS + 1);
}

/* Whether only the weights in full can tell which of two offers is the lighter. */
HOST_DEVICE bool mst_offers_tie(uint64_t offer, uint64_t other) {
    return offer >> 32 == other >> 32 && !mst_offer_is_exact(offer);
}

HOST_DEVICE bool mst_precedes(int64_t weight, uint32_t edge, int64_t other_weight, uint32_t other) {
    return weight < other_weight || (weight == other_weight && edge < other);
}

HOST_DEVICE uint32_t mst_sample_count(uint32_t m) {
    return m < (uint32_t)MST_SAMPLES ? m : (uint32_t)MST_SAMPLES;
}

/* One edge from each of as many equal stretches of the edges as there are samples. */
HOST_DEVICE uint32_t mst_sampled_edge(uint32_t m, uint32_t sample) {
    uint32_t count = mst_sample_count(m), scatter = sample * 0x9e3779b9U;
    return (uint32_t)((uint64_t)sample * m / count + ((uint64_t)scatter * (m / count) >> 32));
}

/* How many samples are lighter than the pivot. Too low a rank would be a matter of luck. */
HOST_DEVICE uint32_t mst_pivot_rank(uint32_t m, uint32_t light) {
    uint32_t count = mst_sample_count(m), rank = (uint32_t)((uint64_t)light * count / m);
    return rank > count / 256 ? rank : count / 256;
}
