/* Reads the frames of the bitonic sort. */
#include "engine/sort/explain.h"

#include "engine/driver.h"
#include "graphs/numbers.h"
#include "kernels/sort/sort.h"

SortFrame sort_frame(const Frame *frame) {
    const Frame *before = frame->previous ? frame->previous : frame;
    const Buffer *values = frame_buffer(frame, "values");
    SortFrame sort = {.frame = frame,
                      .n = (uint32_t)values->columns,
                      .width = 1,
                      .k = (uint32_t)frame_argument(frame, "k", 0),
                      .j = (uint32_t)frame_argument(frame, "j", 0),
                      .reverse = frame_property(frame, "reverse", 0),
                      .values = values,
                      .values_before = frame_buffer(before, "values"),
                      .origin = frame_data(frame, "origin", ELEMENT_U32, 1, values->columns),
                      .origin_before =
                          frame_data(before, "origin", ELEMENT_U32, 1, values->columns)};
    while (sort.width < sort.n)
        sort.width *= 2;
    return sort;
}

bool sort_check(const Frame *frame) {
    const Buffer *values = frame_buffer(frame, "values");
    if (!values || values->rows != 1 || values->columns > NUMBERS_MAX_COUNT ||
        (values->type != ELEMENT_I32 && values->type != ELEMENT_I64 &&
         values->type != ELEMENT_F32 && values->type != ELEMENT_F64))
        return false;
    SortFrame sort = sort_frame(frame);
    int round = frame->launch.round;
    bool pass = round >= 1 && round < 32 && sort.k == (uint32_t)1 << round &&
                sort.k <= sort.width && sort.j && sort.j < sort.k && !(sort.j & (sort.j - 1));
    return (frame->number ? pass : !sort.k && !sort.j && !round) &&
           driver_all_below(sort.origin, sort.n, sort.n, 0);
}

bool sort_ascending(const SortFrame *frame, uint32_t k, uint32_t position) {
    return sort_run_rises(frame->n, k, position, frame->reverse);
}

SortPair sort_explain(const SortFrame *frame, uint32_t position) {
    uint32_t j = frame->j, low = position & ~j, high = position | j;
    uint32_t pair = j ? (low + (low & (j - 1))) / 2 : 0;
    bool compared = j && high < frame->n;
    return (SortPair){compared,
                      low,
                      high,
                      sort_ascending(frame, frame->k, low),
                      compared && frame->origin[low] != frame->origin_before[low],
                      pair / SHAPE_BLOCK,
                      pair % SHAPE_BLOCK};
}

SortChanges sort_changes(const SortFrame *frame) {
    uint32_t j = frame->j;
    if (!j)
        return (SortChanges){0};
    uint32_t rest = frame->n % (2 * j), first = 0;
    size_t moved = buffer_count_changes(frame_buffer(frame->frame, "origin"),
                                        frame_buffer(frame->frame->previous, "origin"));
    while (moved && frame->origin[first] == frame->origin_before[first])
        first++;
    return (SortChanges){(frame->n - rest) / 2 + (rest > j ? rest - j : 0), (uint32_t)moved / 2,
                         first};
}
