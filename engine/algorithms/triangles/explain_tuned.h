/* What the frames of tuned triangle counting hold, and what they mean.
 *
 * Each phase is at most one launch, and a buffer is all zero until its phase. Round 1 prepares and
 * round 2 counts. A large graph of low degrees is not ranked, and has only DEGREE, CLASSIFY, LISTS,
 * MERGE and TOTAL. Where every vertex is a hub there is no MERGE, and without edges no launch at
 * all. */
#pragma once

#include "engine/trace/frame.h"
#include "kernels/triangles/tuned.h"

typedef enum {
    RANKED_START,
    RANKED_DEGREE,        /* writes degree, n */
    RANKED_CLASSIFY,      /* writes order, n: each vertex below a key made of its degree */
    RANKED_SORT_VERTICES, /* sorts order, by a call to CUB whose shape is all zero */
    RANKED_RANK,          /* writes rank, n: each vertex's place in order */
    RANKED_ORIENT,        /* writes arcs, m: pairs of ranks, in the order of the graph's edges */
    RANKED_SORT_ARCS,     /* sorts arcs by (tail, head) */
    RANKED_LISTS,         /* writes lists, n x 2: where each rank's arcs begin and end */
    RANKED_PLAN,          /* writes only scratch */
    RANKED_PACK,          /* writes words: a list's hubs, from words_begin on, and then 0 */
    /* These two add to vertex_triangles, n, at each corner, and to middle_triangles, n,
     * at the rank of the middle corner. */
    RANKED_HUBS,
    RANKED_MERGE,
    RANKED_TOTAL, /* writes total */
} RankedPhase;

typedef struct {
    const Frame *frame;
    const Graph *graph;
    RankedPhase phase;
    TrianglesTunedData data; /* only for reading, without scratch, and not `ranked` before ORIENT */
} RankedFrame;

/* Costs nothing: call it for each drawing. */
RankedFrame ranked_frame(const Frame *frame);
bool ranked_check(const Frame *frame);

/* How many of `n` ranks are hubs, and how many bits a rank takes in an arc. */
uint32_t ranked_hubs(uint32_t n);
int ranked_bits(uint32_t n);

/* Lets each list's words begin at a multiple of 16 bytes, and a hub's, being many, of 64. */
void ranked_pad(TrianglesTunedData *data);

/* The size of `words`, which are read four at a time. */
static inline size_t ranked_word_capacity(const TrianglesTunedData *data) {
    return ((size_t)words_begin(data, data->n, data->m) + 3) / 4 * 4;
}

/* From RANKED_LISTS on. The first of a list's arcs whose head is not below `head`. */
uint32_t ranked_find(const RankedFrame *frame, uint32_t tail, uint32_t head);
/* Whether the list of one rank holds another. A list's hubs are read from its words, once there
 * are any. */
bool ranked_holds(const RankedFrame *frame, uint32_t tail, uint32_t head);
/* A list's words, and then 0 for as long as it has arcs. */
const uint32_t *ranked_words(const RankedFrame *frame, uint32_t tail);
/* The words of a list that hold ranks below `limit`. */
uint32_t ranked_words_below(const RankedFrame *frame, uint32_t tail, uint32_t limit);
/* A list's bits for one group of 16 ranks. */
uint16_t ranked_marks(const RankedFrame *frame, uint32_t tail, uint32_t group);

/* Whether arcs into this rank are tried against its row of bits, rather than merged. */
static inline bool ranked_is_hub(const RankedFrame *frame, uint32_t rank) {
    return frame->data.ranked && rank < frame->data.hubs;
}

/* Whether the run has counted the triangles whose middle corner is this rank. */
static inline bool ranked_counted(const RankedFrame *frame, uint32_t rank) {
    return frame->phase >= (ranked_is_hub(frame, rank) ? RANKED_HUBS : RANKED_MERGE);
}

/* Takes an arc's next third corner off the pair's first part. False if there is none. */
bool ranked_next_third(const RankedFrame *frame, TrianglesPair *pair, uint32_t *third);
/* The comparisons that it takes to merge the whole lists of an arc's ends, as plain kernels do. */
uint32_t ranked_comparisons(const RankedFrame *frame, uint32_t tail, uint32_t head);

/* How much there is to do, as far as the frame's buffers tell. */
typedef struct {
    uint32_t packed, words; /* arcs into hubs, and the words that hold them */
    uint32_t tasks, merges;
    uint64_t ands, lookups;        /* words tried against rows, and the entries in them */
    uint64_t found_at_hubs, found; /* triangles */
} RankedWork;

RankedWork ranked_work(const RankedFrame *frame);
