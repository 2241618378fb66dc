/* The steps of tuned triangle counting: CUDA kernels, and the same steps for the CPU.
 *
 * Vertices are ranked, the busiest first, and each lists its neighbours of lower rank. A triangle
 * w < v < u is found at its middle corner v, as a w that is in the lists of both v and u. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "kernels/base/shape.h"

enum {
    TRIANGLES_WORD_RANKS = 16,    /* ranks that share a packed word */
    TRIANGLES_MAX_HUBS = 1 << 18, /* a bit for each must fit in shared memory */
    TRIANGLES_TASK_SPANS = 1024,  /* the most arcs into a hub that one block takes */
    TRIANGLES_WARP_EDGES = 256,   /* of one warp, in `degree` and `orient` */
    TRIANGLES_TILE = 1856,        /* arcs and ranks, together, whose lists one block sorts */
    TRIANGLES_CLASS_BITS = 8,     /* of the key that vertices are sorted by */
    TRIANGLES_SUMS = 32,          /* that blocks take turns to add to */
    TRIANGLES_SUMS_APART = 32,
};

/* From `begin` up to `end`. */
typedef struct __attribute__((aligned(8))) {
    uint32_t begin, end;
} TrianglesSpan;

/* The first of the spans that one block tries against a hub's list. See task_make. */
typedef struct __attribute__((aligned(8))) {
    uint32_t begin, key_and_hub;
} TrianglesTask;

/* An arc that is left for merging. */
typedef struct __attribute__((aligned(8))) {
    uint32_t tail, arc;
} TrianglesQueued;

typedef struct {
    uint64_t crowding;     /* see crowding_of */
    uint32_t spans, tasks; /* set aside for the hubs */
    uint32_t buckets;      /* on a GPU: the entries set aside for them */
    uint32_t merges;       /* arcs left for merging: see queued_merge */
} TrianglesTally;

/* engine/algorithms/triangles/explain_tuned.h says what the buffers of a frame hold. */
typedef struct {
    uint32_t n, m;
    uint32_t hubs;                 /* the ranks below this */
    int bits;                      /* of a rank */
    uint32_t hub_padding, padding; /* see words_begin */
    bool ranked; /* if not, the edges as they came are the lists, and a vertex is its own rank */
    TrianglesSpan part; /* the tiles, tasks or merges of this launch */
    const uint32_t *from, *to;
    uint32_t *degree, *rank, *words;
    uint64_t *order, *total;
    uint64_t *arcs;                                /* on a GPU, NULL unless the run is watched */
    uint64_t *vertex_triangles, *middle_triangles; /* NULL if nobody wants them */
    TrianglesSpan *lists;

    /* The rest is in no frame, as its order may differ from run to run. */
    TrianglesTally *tally;
    uint64_t *sums, *spare_order;
    TrianglesSpan *spans; /* m, with the queue of merges at their end */
    uint32_t *span_tails; /* with vertex_triangles: whose list each span is part of */
    uint32_t *next_spans; /* TRIANGLES_MAX_HUBS: see next_span */
    TrianglesTask *tasks; /* on a GPU, with as much room again to sort them in */
    void *workspace;
    size_t workspace_bytes;

    /* Only on a GPU. */
    uint32_t *buckets; /* 2m: the heads of each rank's arcs, with room for its degree */
    uint32_t *bucket_begins, *bucket_ends;
    uint32_t *firsts; /* n + 1: how many arcs the ranks before each have */
    uint32_t *heads;  /* m: of the sorted arcs, for those whose tail is no hub */
} TrianglesTunedData;

typedef void TrianglesTunedStep(Shape shape, const TrianglesTunedData *data);

/* A stable sort on the bits from `low` up to `high`. Returns which of the two holds the result. */
typedef uint64_t *TrianglesSort(uint64_t *keys, uint64_t *spare, uint32_t count, int low, int high,
                                void *workspace, size_t workspace_bytes);

typedef struct {
    /* Loads the kernels, so that this is not timed as a launch. Returns `room_bytes`. */
    size_t (*prepare)(const TrianglesTunedData *sizes);
    const char *sort_name;
    TrianglesSort *sort;
    TrianglesTunedStep *degree, *classify, *rank, *orient, *sort_arcs, *lists, *plan, *pack, *hubs,
        *merge, *total;
} TrianglesTunedKernels;

#ifdef __cplusplus
extern "C" {
#endif
const TrianglesTunedKernels *triangles_tuned(void);
const TrianglesTunedKernels *triangles_tuned_twin(void);
#ifdef __cplusplus
}
#endif

/* A degree's first four binary digits and its length, turned over so that the busiest sort first.
 * Degrees up to 16 have a class each, and one pass of a radix sort orders them all. */
HOST_DEVICE uint64_t order_make(uint32_t degree, uint32_t vertex) {
    uint32_t dropped = 0;
    while (degree >> dropped >= 16)
        dropped++;
    return (uint64_t)(255 - 8 * dropped - (degree >> dropped)) << 32 | vertex;
}

/* The most steps of a task. A list holds only vertices of at least 8/9 of its owner's degree, so
 * at most 1.5 sqrt(m). A step reads four words, or credits one third corner. */
static inline double task_steps(uint32_t m, uint32_t hubs, bool each_vertex) {
    double ranks = fmin(1.5 * sqrt((double)m), (double)hubs);
    return TRIANGLES_TASK_SPANS *
           (each_vertex ? ranks : fmin(ranks, (double)hubs / TRIANGLES_WORD_RANKS) / 4 + 2);
}

/* The same for a block of ranked merges. Neither end is a hub, which bounds their degrees too, and
 * a search of one list for each entry of the other takes at most 16 steps. */
static inline double merge_steps(uint32_t m, uint32_t hubs) {
    return SHAPE_BLOCK * 16 * fmin(1.5 * sqrt((double)m), 2.25 * m / hubs);
}

/* The same for a block that sorts. A list too long for it is read once for every tile's worth of
 * lower ranks, and its length times its rank is at most 2.25 m. */
static inline double tile_steps(uint32_t m) {
    return 8.0 * TRIANGLES_TILE + 2.25 * m / TRIANGLES_TILE;
}

static inline uint32_t max_tasks(const TrianglesTunedData *data) {
    return data->hubs + data->m / TRIANGLES_TASK_SPANS;
}

/* What a vertex may cost if the edges are merged as they came. Low degrees hardly matter, and
 * one very high degree is more than any graph can make up for. */
HOST_DEVICE uint64_t crowding_of(uint32_t degree) {
    if (degree > 4096)
        return 1ULL << 40;
    return degree > 32 ? (uint64_t)degree * degree : 0;
}

HOST_DEVICE uint32_t order_vertex(uint64_t entry) {
    return (uint32_t)entry;
}

HOST_DEVICE uint8_t order_key(uint64_t entry) {
    return (uint8_t)(entry >> 32);
}

/* An arc points to the lower of two ranks, and has no more bits than they need. */
HOST_DEVICE uint64_t ranked_arc(uint32_t one, uint32_t other, int bits) {
    return one > other ? (uint64_t)one << bits | other : (uint64_t)other << bits | one;
}

HOST_DEVICE uint32_t ranked_tail(uint64_t arc, int bits) {
    return (uint32_t)(arc >> bits);
}

HOST_DEVICE uint32_t ranked_head(uint64_t arc, int bits) {
    return (uint32_t)arc & ((1U << bits) - 1);
}

/* A word is the number of a group of 16 ranks, above a bit for each of them that is in the list. */
HOST_DEVICE uint32_t word_make(uint32_t rank) {
    return rank / TRIANGLES_WORD_RANKS << 16 | 1U << rank % TRIANGLES_WORD_RANKS;
}

HOST_DEVICE uint32_t word_group(uint32_t word) {
    return word >> 16;
}

HOST_DEVICE uint32_t tuned_tail(const TrianglesTunedData *data, uint32_t arc) {
    return data->ranked ? ranked_tail(data->arcs[arc], data->bits) : data->from[arc];
}

HOST_DEVICE uint32_t tuned_head(const TrianglesTunedData *data, uint32_t arc) {
    return data->ranked ? ranked_head(data->arcs[arc], data->bits) : data->to[arc];
}

HOST_DEVICE uint32_t tuned_vertex(const TrianglesTunedData *data, uint32_t rank) {
    return data->ranked ? order_vertex(data->order[rank]) : rank;
}

/* Whether the arc is the first of its list in its group of 16 ranks. */
HOST_DEVICE bool opens_word(const TrianglesTunedData *data, uint32_t arc) {
    return !arc ||
           data->arcs[arc] / TRIANGLES_WORD_RANKS != data->arcs[arc - 1] / TRIANGLES_WORD_RANKS;
}

/* Notes the arc in its tail's list, if it is the first or the last there. */
HOST_DEVICE void bound_list(const TrianglesTunedData *data, uint32_t arc) {
    uint32_t tail = tuned_tail(data, arc);
    if (!arc || tuned_tail(data, arc - 1) != tail)
        data->lists[tail].begin = arc;
    if (arc + 1 == data->m || tuned_tail(data, arc + 1) != tail)
        data->lists[tail].end = arc + 1;
}

HOST_DEVICE uint32_t span_length(TrianglesSpan span) {
    return span.end - span.begin;
}

/* Where a list's words begin, given its first arc. They have as much room as its arcs, moved on by
 * what the lists before may have needed to begin at a multiple of their padding + 1. */
HOST_DEVICE uint32_t words_begin(const TrianglesTunedData *data, uint32_t rank, uint32_t first) {
    if (rank < data->hubs)
        return (first + data->hub_padding * (rank + 1)) & ~data->hub_padding;
    first += data->hub_padding * data->hubs;
    return (first + data->padding * (rank - data->hubs + 1)) & ~data->padding;
}

/* How many arcs point to a rank. */
HOST_DEVICE uint32_t arcs_into(const TrianglesTunedData *data, uint32_t rank) {
    return data->degree[order_vertex(data->order[rank])] - span_length(data->lists[rank]);
}

/* Where a hub's next span goes. Atomics on one line of the cache wait for each other, so the
 * busiest hubs' counters lie far apart. */
HOST_DEVICE uint32_t *next_span(const TrianglesTunedData *data, uint32_t hub) {
    enum { APART = 64, ROWS = TRIANGLES_MAX_HUBS / APART };
    return &data->next_spans[hub % ROWS * APART + hub / ROWS];
}

/* Spans are roughly in the order of their tails. So tasks that are in the same eighth of their
 * hubs' spans, and whose hubs are of much the same rank, read the same words: sorted by that key,
 * they find them in the cache. */
HOST_DEVICE TrianglesTask task_make(uint32_t hub, uint32_t begin, uint32_t eighth) {
    uint32_t octave = 0, top = hub / 512;
    for (; top >= 8; top /= 2)
        octave++;
    TrianglesTask task = {begin, eighth << 29 | (4 * octave + top) << 24 | hub};
    return task;
}

HOST_DEVICE uint32_t task_hub(TrianglesTask task) {
    return task.key_and_hub % TRIANGLES_MAX_HUBS;
}

/* Sets aside a hub's tasks from `first` on, given where the spans of its `arcs` begin. */
HOST_DEVICE void write_tasks(const TrianglesTunedData *data, uint32_t hub, uint32_t first,
                             uint32_t count, uint32_t arcs) {
    uint32_t spans = *next_span(data, hub);
    for (uint32_t i = 0, begin = 0; i < count; i++, begin += TRIANGLES_TASK_SPANS) {
        uint32_t end = i + 1 < count ? begin + TRIANGLES_TASK_SPANS : arcs;
        data->tasks[first + i] = task_make(hub, spans + begin, 4 * (begin + end) / arcs);
    }
}

/* A hub whose own list is empty is the middle of no triangle. */
HOST_DEVICE uint32_t tasks_for(uint32_t list_length, uint32_t arcs_in) {
    return list_length ? (arcs_in + TRIANGLES_TASK_SPANS - 1) / TRIANGLES_TASK_SPANS : 0;
}

/* Where a task's spans end. The last of a hub may have none, as not every arc leaves one. */
HOST_DEVICE uint32_t task_end(const TrianglesTunedData *data, TrianglesTask task) {
    uint32_t full = task.begin + TRIANGLES_TASK_SPANS, filled = *next_span(data, task_hub(task));
    return full < filled ? full : filled;
}

/* Atomically. */
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
HOST_DEVICE void tuned_add(uint64_t *sum, uint64_t amount) {
    if (!amount)
        return;
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, amount);
#else
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE void tuned_credit(const TrianglesTunedData *data, uint32_t rank, uint64_t triangles) {
    if (triangles && data->vertex_triangles)
        tuned_add(&data->vertex_triangles[tuned_vertex(data, rank)], triangles);
}

HOST_DEVICE void credit_middle(const TrianglesTunedData *data, uint32_t rank, uint64_t triangles) {
    tuned_credit(data, rank, triangles);
    if (data->middle_triangles)
        tuned_add(&data->middle_triangles[rank], triangles);
}

/* The queue of arcs to merge grows down from the end of the spans' room. */
HOST_DEVICE TrianglesQueued *queued_merge(const TrianglesTunedData *data, uint32_t item) {
    return (TrianglesQueued *)(data->spans + data->m) - 1 - item;
}

/* An arc, with the parts of its ends' lists that can hold a third corner. */
typedef struct {
    uint32_t tail, head;
    TrianglesSpan one, other;
} TrianglesPair;

HOST_DEVICE TrianglesPair pair_make(const TrianglesTunedData *data, uint32_t arc, uint32_t tail,
                                    uint32_t head) {
    TrianglesPair pair = {tail, head, data->lists[tail], data->lists[head]};
    if (data->ranked)
        pair.one.end = arc;
    else
        pair.one.begin = arc + 1;
    return pair;
}

HOST_DEVICE TrianglesPair pair_of_arc(const TrianglesTunedData *data, uint32_t arc) {
    return pair_make(data, arc, tuned_tail(data, arc), tuned_head(data, arc));
}

HOST_DEVICE uint32_t merged_head(const TrianglesTunedData *data, uint32_t arc) {
#ifdef __CUDA_ARCH__
    return __ldg(data->heads + arc);
#else
    return tuned_head(data, arc);
#endif
}

/* Without ranks, every edge is merged and there is no queue. */
HOST_DEVICE TrianglesPair pair_to_merge(const TrianglesTunedData *data, uint32_t item) {
    if (!data->ranked)
        return pair_make(data, item, data->from[item], data->to[item]);
    TrianglesQueued merge = *queued_merge(data, item);
    return pair_make(data, merge.arc, merge.tail, merged_head(data, merge.arc));
}

/* How many are in both parts. Each is credited as a third corner. */
HOST_DEVICE uint32_t merge_lists(const TrianglesTunedData *data, TrianglesPair pair) {
    uint32_t found = 0;
    while (pair.one.begin < pair.one.end && pair.other.begin < pair.other.end) {
        uint32_t left = merged_head(data, pair.one.begin);
        uint32_t right = merged_head(data, pair.other.begin);
        found += left == right;
        if (data->vertex_triangles)
            tuned_credit(data, left, left == right);
        pair.one.begin += left <= right;
        pair.other.begin += right <= left;
    }
    return found;
}

HOST_DEVICE void credit_pair(const TrianglesTunedData *data, TrianglesPair pair, uint32_t found) {
    tuned_credit(data, pair.tail, found);
    credit_middle(data, pair.head, found);
}
