/* The steps of tuned.cu on the CPU. A thread takes a segment where a warp would, tests 64 edges at
 * a time with vector instructions, and fetches the colours' offers ahead of their use. */
#include "kernels/mst/tuned.h"

enum { STRETCH = 64, FETCH_AHEAD = 16 };

/* A segment, and the part of it that is still to be read. */
typedef struct {
    uint32_t first, end;
} SegmentRange;

/* Returns how many entries the segment is left with. */
typedef uint32_t SegmentWork(const MstTunedData *data, SegmentRange span);

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

static uint32_t lesser(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint64_t count_entries(const MstSegments *list) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += list->used[i];
    return count;
}

/* The work is on each segment's share of `total` items, or with 0 on its entries. Returns whether
 * any entry is left. */
static bool each_segment(const MstTunedData *data, const MstSegments *list, uint32_t total,
                         SegmentWork *work) {
    bool left = false, large = (total ? total : count_entries(list)) >= TWIN_THREADS_FROM;
#pragma omp parallel for schedule(dynamic, 64) reduction(| : left) if (large)
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t first = i * list->capacity;
        uint32_t end = total ? lesser(first + list->capacity, total) : first + list->used[i];
        list->used[i] = first < end ? work(data, (SegmentRange){first, end}) : 0;
        left |= list->used[i] != 0;
    }
    return left;
}

static uint32_t start_segment(const MstTunedData *data, SegmentRange span) {
    for (uint32_t vertex = span.first; vertex < span.end; vertex++) {
        data->parent[vertex] = data->colors[vertex] = vertex;
        data->best[vertex] = MST_NO_OFFER;
    }
    return span.end - span.first;
}

static bool is_lighter(const MstTunedData *data, uint64_t offer, uint64_t other) {
    if (!mst_offers_tie(offer, other))
        return offer < other;
    uint32_t edge = data->edges[(uint32_t)offer].edge, rival = data->edges[(uint32_t)other].edge;
    return mst_precedes(data->weight[edge], edge, data->weight[rival], rival);
}

static inline void send(const MstTunedData *data, uint32_t color, uint64_t offer) {
    uint64_t *best = &data->best[color], seen = __atomic_load_n(best, __ATOMIC_ACQUIRE);
    while (is_lighter(data, offer, seen))
        if (__atomic_compare_exchange_n(best, &seen, offer, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            break;
}

static uint32_t make_offers(const MstTunedData *data, uint32_t first, uint32_t end) {
    for (uint32_t slot = first; slot < end; slot++) {
        const MstEntry *entry = &data->edges[slot];
        const MstEntry *ahead = &data->edges[lesser(slot + FETCH_AHEAD, end - 1)];
        __builtin_prefetch(&data->best[ahead->one]);
        __builtin_prefetch(&data->best[ahead->other]);
        send(data, entry->one, mst_offer(entry->code, slot));
        send(data, entry->other, mst_offer(entry->code, slot));
    }
    return end - first;
}

/* These give a bit for each of `count` edges from `first` that belongs in the list. */
typedef uint64_t EdgeTest(const MstTunedData *data, size_t first, size_t count);

VECTORISED static uint64_t are_light(const MstTunedData *data, size_t first, size_t count) {
    const int64_t *weight = data->weight + first, limit = data->weight[data->state->pivot];
    int64_t pivot = data->state->pivot - (int64_t)first;
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int64_t i = 0; i < (int64_t)count; i++)
        bits |= (uint64_t)(weight[i] < limit + (i <= pivot)) << i;
    return bits;
}

VECTORISED static uint64_t are_crossing(const MstTunedData *data, size_t first, size_t count) {
    const uint32_t *from = data->from + first, *to = data->to + first, *parent = data->parent;
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(parent[from[i]] != parent[to[i]]) << i;
    return bits;
}

static uint32_t fill_segment(const MstTunedData *data, SegmentRange span, EdgeTest *test) {
    uint32_t slot = span.first;
    for (uint32_t base = span.first; base < span.end; base += STRETCH)
        for (uint64_t bits = test(data, base, lesser(STRETCH, span.end - base)); bits;
             bits &= bits - 1) {
            uint32_t edge = base + (uint32_t)__builtin_ctzll(bits);
            uint32_t from = data->from[edge], to = data->to[edge];
            data->edges[slot++] = (MstEntry){data->round ? data->parent[from] : from,
                                             data->round ? data->parent[to] : to,
                                             mst_code(data->weight[edge] - data->origin), edge};
        }
    return make_offers(data, span.first, slot);
}

static uint32_t light_segment(const MstTunedData *data, SegmentRange span) {
    return fill_segment(data, span, are_light);
}

static uint32_t admit_segment(const MstTunedData *data, SegmentRange span) {
    return fill_segment(data, span, are_crossing);
}

/* No branch depends on a colour, so many loads are under way at once. */
static uint32_t shrink_segment(const MstTunedData *data, SegmentRange span) {
    uint32_t slot = span.first;
    MstEntry dropped;
    for (uint32_t i = span.first; i < span.end; i++) {
        MstEntry entry = data->edges[i], *places[] = {&dropped, &data->edges[slot]};
        entry.one = data->parent[entry.one];
        entry.other = data->parent[entry.other];
        *places[entry.one != entry.other] = entry;
        slot += entry.one != entry.other;
    }
    return make_offers(data, span.first, slot);
}

static uint32_t link_segment(const MstTunedData *data, SegmentRange span) {
    uint32_t end = span.first;
    for (uint32_t i = span.first; i < span.end; i++) {
        uint32_t color = data->colors[end] = data->colors[i];
        uint64_t offer = data->best[color];
        if (offer != MST_NO_OFFER) {
            __builtin_prefetch(&data->edges[(uint32_t)offer]);
            end++;
        }
    }
    for (uint32_t i = span.first; i < end; i++) {
        uint32_t color = data->colors[i];
        uint64_t offer = data->best[color];
        const MstEntry *entry = &data->edges[(uint32_t)offer];
        uint32_t other = entry->one ^ entry->other ^ color;
        if (color < other && data->best[other] == offer)
            continue;
        data->parent[color] = other;
        STORE(data->forest[entry->edge], (uint8_t)data->round);
        if (data->joined)
            data->joined[color] = (uint8_t)data->round;
    }
    return end - span.first;
}

/* Keeps the roots, and the colours that have yet to reach one. */
static uint32_t climb_segment(const MstTunedData *data, SegmentRange span) {
    uint32_t end = span.first;
    for (uint32_t i = span.first; i < span.end; i++) {
        uint32_t color = data->colors[end] = data->colors[i], above = data->parent[color];
        bool stays = true;
        if (above == color)
            data->best[color] = MST_NO_OFFER;
        for (int hop = 0; above != color && stays && hop < MST_HOPS; hop++) {
            uint32_t next = LOAD(data->parent[above]);
            stays = next != above;
            above = next;
        }
        STORE(data->parent[color], above);
        end += stays;
    }
    return end - span.first;
}

static uint32_t flatten_segment(const MstTunedData *data, SegmentRange span) {
    uint32_t end = span.first;
    for (uint32_t vertex = span.first; vertex < span.end; vertex++) {
        uint32_t root = vertex;
        for (uint32_t above; (above = LOAD(data->parent[root])) != root;)
            root = above;
        STORE(data->parent[vertex], root);
        data->colors[end] = vertex;
        end += root == vertex;
    }
    return end - span.first;
}

static void start(Shape shape, const MstTunedData *data) {
    (void)shape;
    each_segment(data, &data->color_segments, data->n, start_segment);
}

static void sample(Shape shape, const MstTunedData *data) {
    (void)shape;
    uint32_t count = mst_sample_count(data->m), edges[MST_SAMPLES];
    int64_t weights[MST_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = mst_sampled_edge(data->m, i);
        weights[i] = data->weight[edges[i]];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < count; j++)
            rank += weights[j] < weights[i] + (j < i);
        if (rank == mst_pivot_rank(data->m, data->light)) {
            data->state->pivot = edges[i];
            return;
        }
    }
}

static void sift(const MstTunedData *data, uint32_t total, SegmentWork *work) {
    if (each_segment(data, &data->edge_segments, total, work))
        data->state->next_round = data->round + 1;
}

static void light(Shape shape, const MstTunedData *data) {
    (void)shape;
    sift(data, data->m, light_segment);
}

static void admit(Shape shape, const MstTunedData *data) {
    (void)shape;
    sift(data, data->m, admit_segment);
}

static void shrink(Shape shape, const MstTunedData *data) {
    (void)shape;
    sift(data, 0, shrink_segment);
}

static void link_colors(Shape shape, const MstTunedData *data) {
    (void)shape;
    each_segment(data, &data->color_segments, 0, link_segment);
}

static bool lists_only_roots(const MstTunedData *data) {
    const MstSegments *list = &data->color_segments;
    bool roots = true;
#pragma omp parallel for reduction(& : roots) if (count_entries(list) >= TWIN_THREADS_FROM)
    for (uint32_t i = 0; i < list->count; i++)
        for (uint32_t slot = i * list->capacity; slot < i * list->capacity + list->used[i]; slot++)
            roots &= data->parent[data->colors[slot]] == data->colors[slot];
    return roots;
}

static void climb(Shape shape, const MstTunedData *data) {
    (void)shape;
    do
        each_segment(data, &data->color_segments, 0, climb_segment);
    while (!lists_only_roots(data));
}

static void flatten(Shape shape, const MstTunedData *data) {
    (void)shape;
    each_segment(data, &data->color_segments, data->n, flatten_segment);
}

static void weigh(Shape shape, const MstForest *forest) {
    (void)shape;
#pragma omp parallel for if (forest->m >= TWIN_THREADS_FROM)
    for (uint32_t i = 0; i < forest->stretches; i++) {
        size_t first = (size_t)i * forest->stretch_edges;
        size_t end = lesser((uint32_t)first + forest->stretch_edges, forest->m);
        int64_t weight = 0;
        uint32_t count = 0;
#pragma omp simd reduction(+ : weight, count)
        for (size_t edge = first; edge < end; edge++) {
            count += forest->taken[edge] != 0;
            weight += forest->weight[edge] & -(int64_t)(forest->taken[edge] != 0);
        }
        forest->shares[i] = (MstShare){weight, count, 0};
    }
}

static void gather(Shape shape, const MstForest *forest) {
    (void)shape;
#pragma omp parallel for if (forest->m >= TWIN_THREADS_FROM)
    for (uint32_t i = 0; i < forest->stretches; i++) {
        ForestEdge *next = forest->edges + forest->shares[i].before;
        const ForestEdge *end = next + forest->shares[i].count;
        for (uint32_t edge = i * forest->stretch_edges; next < end; edge++)
            if (forest->taken[edge])
                *next++ = (ForestEdge){forest->from[edge], forest->to[edge], forest->weight[edge]};
    }
}

const MstTunedKernels *mst_tuned_twin(void) {
    static const MstTunedKernels kernels = {NULL,  start,  sample,  light, admit, link_colors,
                                            climb, shrink, flatten, weigh, gather};
    return &kernels;
}
