/* Reads the frames of tuned triangle counting. */
#include "engine/algorithms/triangles/explain_tuned.h"

#include "engine/run/driver.h"

uint32_t ranked_hubs(uint32_t n) {
    enum { MIN_HUBS = 1 << 16, VERTICES_A_HUB = 32 };
    uint32_t share = n / VERTICES_A_HUB;
    if (share < MIN_HUBS)
        return n < MIN_HUBS ? n : MIN_HUBS;
    return share < TRIANGLES_MAX_HUBS ? share / TRIANGLES_WORD_RANKS * TRIANGLES_WORD_RANKS
                                      : TRIANGLES_MAX_HUBS;
}

/* At least those of a word's group, so that no group reaches into the tail. */
int ranked_bits(uint32_t n) {
    int bits = 4;
    while (n > 1U << bits)
        bits++;
    return bits;
}

void ranked_pad(TrianglesTunedData *data) {
    data->hub_padding = 15;
    data->padding = 3;
}

static void *list_of(const Frame *frame, const char *name, ElementType type, size_t count) {
    return (void *)frame_data(frame, name, type, 1, count);
}

RankedFrame ranked_frame(const Frame *frame) {
    const Graph *graph = frame->info->graph;
    uint32_t n = graph->vertex_count, m = (uint32_t)graph->edge_count;
    TrianglesTunedData data = {
        .n = n,
        .m = m,
        .hubs = (uint32_t)frame_property(frame, "hubs", 0),
        .bits = ranked_bits(n),
        .ranked = frame_argument(frame, "ranked", 0) && frame->launch.phase >= RANKED_ORIENT,
        .from = graph->from,
        .to = graph->to,
        .degree = list_of(frame, "degree", ELEMENT_U32, n),
        .rank = list_of(frame, "rank", ELEMENT_U32, n),
        .order = list_of(frame, "order", ELEMENT_U64, n),
        .arcs = list_of(frame, "arcs", ELEMENT_U64, m),
        .total = list_of(frame, "total", ELEMENT_U64, 1),
        .vertex_triangles = list_of(frame, "vertex_triangles", ELEMENT_U64, n),
        .middle_triangles = list_of(frame, "middle_triangles", ELEMENT_U64, n),
        .lists = (TrianglesSpan *)frame_data(frame, "lists", ELEMENT_U32, n, 2)};
    if (frame_property(frame, "padded", 0)) /* the words of older traces are not */
        ranked_pad(&data);
    data.words = list_of(frame, "words", ELEMENT_U32, ranked_word_capacity(&data));
    return (RankedFrame){frame, graph, (RankedPhase)frame->launch.phase, data};
}

bool ranked_check(const Frame *frame) {
    const Graph *graph = frame->info->graph;
    if (!graph || graph->directed)
        return false;
    RankedFrame found = ranked_frame(frame);
    const TrianglesTunedData *data = &found.data;
    if (found.phase > RANKED_TOTAL || data->hubs > data->n || !data->words || !data->order ||
        !data->arcs || !data->total || !data->vertex_triangles || !data->middle_triangles ||
        !data->lists || !driver_all_below(data->degree, data->n, data->n, 0) ||
        !driver_all_below(data->rank, data->n, data->n, 0))
        return false;
    for (uint32_t rank = 0; rank < data->n; rank++)
        if (order_vertex(data->order[rank]) >= data->n || data->lists[rank].end > data->m ||
            data->lists[rank].begin > data->lists[rank].end)
            return false;
    for (uint32_t arc = 0; arc < data->m; arc++)
        if (data->arcs[arc] >> data->bits >= data->n ||
            ranked_head(data->arcs[arc], data->bits) >= data->n)
            return false;
    return true;
}

uint32_t ranked_find(const RankedFrame *frame, uint32_t tail, uint32_t head) {
    TrianglesSpan list = frame->data.lists[tail];
    while (list.begin < list.end) {
        uint32_t middle = list.begin + span_length(list) / 2;
        if (tuned_head(&frame->data, middle) < head)
            list.begin = middle + 1;
        else
            list.end = middle;
    }
    return list.begin;
}

bool ranked_holds(const RankedFrame *frame, uint32_t tail, uint32_t head) {
    if (frame->phase >= RANKED_PACK && ranked_is_hub(frame, head))
        return ranked_marks(frame, tail, head / TRIANGLES_WORD_RANKS) & word_make(head);
    uint32_t arc = ranked_find(frame, tail, head);
    return arc < frame->data.lists[tail].end && tuned_head(&frame->data, arc) == head;
}

const uint32_t *ranked_words(const RankedFrame *frame, uint32_t tail) {
    return frame->data.words + words_begin(&frame->data, tail, frame->data.lists[tail].begin);
}

uint32_t ranked_words_below(const RankedFrame *frame, uint32_t tail, uint32_t limit) {
    const uint32_t *words = ranked_words(frame, tail);
    TrianglesSpan left = {0, span_length(frame->data.lists[tail])};
    while (left.begin < left.end) {
        uint32_t middle = left.begin + span_length(left) / 2, word = words[middle];
        if ((uint16_t)word &&
            word_group(word) * TRIANGLES_WORD_RANKS + (uint32_t)__builtin_ctz(word) < limit)
            left.begin = middle + 1;
        else
            left.end = middle;
    }
    return left.begin;
}

uint16_t ranked_marks(const RankedFrame *frame, uint32_t tail, uint32_t group) {
    uint32_t count = ranked_words_below(frame, tail, (group + 1) * TRIANGLES_WORD_RANKS);
    uint32_t word = count ? ranked_words(frame, tail)[count - 1] : 0;
    return word_group(word) == group ? (uint16_t)word : 0;
}

bool ranked_next_third(const RankedFrame *frame, TrianglesPair *pair, uint32_t *third) {
    while (pair->one.begin < pair->one.end) {
        *third = tuned_head(&frame->data, pair->one.begin++);
        if (ranked_holds(frame, pair->head, *third) && ranked_holds(frame, pair->tail, *third))
            return true;
    }
    return false;
}

uint32_t ranked_comparisons(const RankedFrame *frame, uint32_t tail, uint32_t head) {
    TrianglesSpan one = frame->data.lists[tail], other = frame->data.lists[head];
    uint32_t count = 0;
    for (; one.begin < one.end && other.begin < other.end; count++) {
        uint32_t left = tuned_head(&frame->data, one.begin);
        uint32_t right = tuned_head(&frame->data, other.begin);
        one.begin += left <= right;
        other.begin += right <= left;
    }
    return count;
}

static void add_list(const RankedFrame *frame, uint32_t tail, RankedWork *work) {
    const TrianglesTunedData *data = &frame->data;
    TrianglesSpan list = data->lists[tail];
    for (uint32_t arc = list.begin, words = 0; arc < list.end; arc++) {
        uint32_t head = tuned_head(data, arc);
        if (!ranked_is_hub(frame, head)) {
            work->merges += !data->ranked || arc > list.begin;
            continue;
        }
        if (span_length(data->lists[head])) {
            work->ands += words;
            work->lookups += arc - list.begin;
        }
        words += opens_word(data, arc);
        work->packed++;
    }
}

RankedWork ranked_work(const RankedFrame *frame) {
    const TrianglesTunedData *data = &frame->data;
    RankedWork work = {0};
    for (uint32_t rank = 0; rank < data->n && frame->phase >= RANKED_LISTS; rank++) {
        add_list(frame, rank, &work);
        work.words += ranked_words_below(frame, rank, data->hubs);
        work.found += data->middle_triangles[rank];
        if (!ranked_is_hub(frame, rank))
            continue;
        work.tasks += tasks_for(span_length(data->lists[rank]), arcs_into(data, rank));
        work.found_at_hubs += data->middle_triangles[rank];
    }
    return work;
}
