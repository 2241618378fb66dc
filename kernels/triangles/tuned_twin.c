/* The steps of tuned.cu on the CPU's threads, with the same buffers after each. */
#include <omp.h>
#include <string.h>

#include "kernels/triangles/tuned_hubs.h"

typedef TrianglesTunedData Data;

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static bool worth_threads(const Data *data) {
    return data->m >= TWIN_THREADS_FROM;
}

/* One of `parts` equal parts of `count` items. */
static TrianglesSpan part_of(uint32_t count, int part, int parts) {
    return (TrianglesSpan){(uint32_t)((uint64_t)count * part / parts),
                           (uint32_t)((uint64_t)count * (part + 1) / parts)};
}

/* The room is used by one step at a time, and each leaves it all zero. */
static size_t prepare(const Data *sizes) {
    size_t counts = sizes->hubs < DIGITS ? DIGITS : sizes->hubs + 1;
    return (size_t)omp_get_max_threads() * counts * sizeof(uint32_t);
}

/* A thread owns the vertices from its first edge's up to `others`, the next thread's first. */
static void count_own_ends(uint32_t *degrees, const uint32_t *ends, TrianglesSpan edges,
                           uint32_t others) {
    for (uint32_t edge = edges.begin; edge < edges.end; edge++)
        if (ends[edge] < others)
            degrees[ends[edge]]++;
}

/* A run of one vertex takes one atomic. */
static void count_other_ends(uint32_t *degrees, const uint32_t *ends, TrianglesSpan edges,
                             uint32_t others) {
    enum { AHEAD = 16 };
    for (uint32_t edge = edges.begin, run = 0; edge < edges.end; edge++) {
        if (ends[edge] < others)
            continue;
        __builtin_prefetch(&degrees[ends[edge + AHEAD < edges.end ? edge + AHEAD : edge]], 1);
        run++;
        if (edge + 1 == edges.end || ends[edge + 1] != ends[edge]) {
#pragma omp atomic
            degrees[ends[edge]] += run;
            run = 0;
        }
    }
}

/* Where edges join nearby vertices, a thread counts nearly all of its ends without atomics. */
static void degree(Shape shape, const Data *data) {
    (void)shape;
#pragma omp parallel if (worth_threads(data))
    {
        TrianglesSpan edges = part_of(data->m, omp_get_thread_num(), omp_get_num_threads());
        uint32_t others = edges.end < data->m ? data->from[edges.end] : data->n;
        count_own_ends(data->degree, data->from, edges, others);
        count_own_ends(data->degree, data->to, edges, others);
#pragma omp barrier
        count_other_ends(data->degree, data->from, edges, others);
        count_other_ends(data->degree, data->to, edges, others);
    }
}

static void classify(Shape shape, const Data *data) {
    (void)shape;
    uint64_t crowding = 0;
#pragma omp parallel for reduction(+ : crowding) if (worth_threads(data))
    for (uint32_t vertex = 0; vertex < data->n; vertex++) {
        data->order[vertex] = order_make(data->degree[vertex], vertex);
        crowding += crowding_of(data->degree[vertex]);
    }
    data->tally->crowding = crowding;
}

/* Turns each part's count for one key into where its items go, from `place` on. Returns the end. */
static uint32_t share_out(uint32_t *counts, size_t stride, int parts, uint32_t place) {
    for (int part = 0; part < parts; part++) {
        uint32_t count = counts[part * stride];
        counts[part * stride] = place;
        place += count;
    }
    return place;
}

static void sort_digit(const uint64_t *keys, uint64_t *sorted, uint32_t count, int shift,
                       uint32_t digits, uint32_t *workspace) {
    int parts = count < TWIN_THREADS_FROM ? 1 : omp_get_max_threads();
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        uint32_t *counts = workspace + (size_t)part * digits;
        TrianglesSpan mine = part_of(count, part, parts);
        for (uint32_t i = mine.begin; i < mine.end; i++)
            counts[keys[i] >> shift & (digits - 1)]++;
    }
    for (uint32_t digit = 0, place = 0; digit < digits; digit++)
        place = share_out(workspace + digit, digits, parts, place);
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        uint32_t *next = workspace + (size_t)part * digits;
        TrianglesSpan mine = part_of(count, part, parts);
        for (uint32_t i = mine.begin; i < mine.end; i++) {
            uint64_t *place = &sorted[next[keys[i] >> shift & (digits - 1)]++];
            __builtin_prefetch(place + 8, 1);
            *place = keys[i];
        }
        memset(next, 0, digits * sizeof *next);
    }
}

static uint64_t *sort(uint64_t *keys, uint64_t *spare, uint32_t count, int low, int high,
                      void *workspace, size_t workspace_bytes) {
    (void)workspace_bytes;
    for (int passes = (high - low + DIGIT_BITS - 1) / DIGIT_BITS; passes; passes--) {
        int bits = (high - low) / passes;
        sort_digit(keys, spare, count, low, 1U << bits, workspace);
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
        low += bits;
    }
    return keys;
}

static void rank(Shape shape, const Data *data) {
    (void)shape;
#pragma omp parallel for if (worth_threads(data))
    for (uint32_t place = 0; place < data->n; place++)
        data->rank[order_vertex(data->order[place])] = place;
}

static void orient(Shape shape, const Data *data) {
    (void)shape;
#pragma omp parallel for if (worth_threads(data))
    for (uint32_t edge = 0; edge < data->m; edge++)
        data->arcs[edge] =
            ranked_arc(data->rank[data->from[edge]], data->rank[data->to[edge]], data->bits);
}

/* Cores have no use for buckets: a radix sort leaves the same. */
static void sort_arcs(Shape shape, const Data *data) {
    (void)shape;
    const uint64_t *sorted = sort(data->arcs, (uint64_t *)data->spans, data->m, 0, 2 * data->bits,
                                  data->workspace, data->workspace_bytes);
    if (sorted == data->arcs)
        return;
#pragma omp parallel for if (worth_threads(data))
    for (uint32_t arc = 0; arc < data->m; arc++)
        data->arcs[arc] = sorted[arc];
}

static void lists(Shape shape, const Data *data) {
    (void)shape;
    const Data own = *data; /* which no store can change, so it stays in registers */
#pragma omp parallel for firstprivate(own) if (worth_threads(data))
    for (uint32_t arc = 0; arc < own.m; arc++)
        bound_list(&own, arc);
}

static void plan(Shape shape, const Data *data) {
    (void)shape;
    TrianglesTally *tally = data->tally;
    for (uint32_t hub = 0; hub < data->hubs; hub++) {
        uint32_t arcs = arcs_into(data, hub);
        uint32_t tasks = tasks_for(span_length(data->lists[hub]), arcs);
        *next_span(data, hub) = tally->spans;
        write_tasks(data, hub, tally->tasks, tasks, arcs);
        tally->spans += arcs;
        tally->tasks += tasks;
    }
}

/* A part of the arcs that cuts no list in two. */
static TrianglesSpan whole_lists(const Data *data, int part, int parts) {
    TrianglesSpan arcs = part_of(data->m, part, parts);
    uint32_t end = arcs.end < data->m ? data->lists[tuned_tail(data, arcs.end)].begin : data->m;
    return (TrianglesSpan){data->lists[tuned_tail(data, arcs.begin)].begin, end};
}

/* The queue of merges is counted like one more hub. */
static void count_spans(const Data *data, TrianglesSpan arcs, uint32_t *counts) {
    for (uint32_t arc = arcs.begin + 1; arc < arcs.end; arc++) {
        uint32_t head = tuned_head(data, arc);
        counts[head < data->hubs ? head : data->hubs] +=
            tuned_tail(data, arc) == tuned_tail(data, arc - 1);
    }
}

static void pack_list(const Data *data, uint32_t tail, uint32_t *next) {
    TrianglesSpan list = data->lists[tail], before;
    before.begin = before.end = words_begin(data, tail, list.begin);
    for (uint32_t arc = list.begin; arc < list.end; arc++) {
        uint32_t head = tuned_head(data, arc);
        if (head >= data->hubs) {
            if (arc > list.begin)
                *queued_merge(data, next[data->hubs]++) = (TrianglesQueued){tail, arc};
            continue;
        }
        if (arc > list.begin) {
            uint32_t place = next[head]++;
            data->spans[place] = before;
            if (data->span_tails)
                data->span_tails[place] = tail;
        }
        before.end += opens_word(data, arc);
        data->words[before.end - 1] |= word_make(head);
    }
}

static void pack(Shape shape, const Data *data) {
    (void)shape;
    int parts = worth_threads(data) ? omp_get_max_threads() : 1;
    uint32_t *workspace = data->workspace;
    size_t stride = (size_t)data->hubs + 1;
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++)
        count_spans(data, whole_lists(data, part, parts), workspace + part * stride);
    for (uint32_t hub = 0; hub < data->hubs; hub++)
        *next_span(data, hub) = share_out(workspace + hub, stride, parts, *next_span(data, hub));
    data->tally->merges = share_out(workspace + data->hubs, stride, parts, 0);
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        TrianglesSpan arcs = whole_lists(data, part, parts);
        while (arcs.begin < arcs.end) {
            uint32_t tail = tuned_tail(data, arcs.begin);
            pack_list(data, tail, workspace + part * stride);
            arcs.begin = data->lists[tail].end;
        }
        memset(workspace + part * stride, 0, stride * sizeof *workspace);
    }
}

/* Edges as they came, of which only the count is wanted. A list's last edge closes no triangle. */
static uint64_t count_unranked(const Data *data, TrianglesSpan edges) {
    const uint32_t *from = data->from, *to = data->to;
    const TrianglesSpan *lists = data->lists;
    uint64_t found = 0;
    for (uint32_t edge = edges.begin; edge < edges.end; edge++) {
        uint32_t one = edge + 1, end = lists[from[edge]].end;
        if (one == end)
            continue;
        TrianglesSpan other = lists[to[edge]];
        while (one < end && other.begin < other.end) {
            uint32_t left = to[one], right = to[other.begin];
            found += left == right;
            one += left <= right;
            other.begin += right <= left;
        }
    }
    return found;
}

static uint64_t count_and_credit(const Data *data, TrianglesSpan items) {
    uint64_t found = 0;
    for (uint32_t item = items.begin; item < items.end; item++) {
        TrianglesPair pair = pair_to_merge(data, item);
        uint32_t here = merge_lists(data, pair);
        credit_pair(data, pair, here);
        found += here;
    }
    return found;
}

static void merge(Shape shape, const Data *data) {
    (void)shape;
    enum { CHUNK = 4096 };
    bool bare = !data->ranked && !data->vertex_triangles && !data->middle_triangles;
    uint64_t found = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : found) if (worth_threads(data))
    for (uint64_t first = data->part.begin; first < data->part.end; first += CHUNK) {
        TrianglesSpan items = {first,
                               first + CHUNK < data->part.end ? first + CHUNK : data->part.end};
        found += bare ? count_unranked(data, items) : count_and_credit(data, items);
    }
    *data->sums += found;
}

static void total(Shape shape, const Data *data) {
    (void)shape;
    *data->total = *data->sums;
}

const TrianglesTunedKernels *triangles_tuned_twin(void) {
    static const TrianglesTunedKernels kernels = {
        prepare, "radix_sort", sort,  degree, classify, rank,
        orient,  sort_arcs,    lists, plan,   pack,     triangles_count_hubs,
        merge,   total};
    return &kernels;
}
