/* Reads the frames of the bitonic sort. */
#include "engine/algorithms/sort/explain.h"

#include <string.h>

#include "engine/run/driver.h"
#include "graphs/numbers.h"
#include "kernels/sort/sort.h"

int sort_pass_number(uint32_t k, uint32_t j) {
    int round = __builtin_ctz(k);
    return round * (round + 1) / 2 - 1 - __builtin_ctz(j);
}

/* The trip that starts with the frame's k and j, which then become those of its last pass. */
static void find_trip(SortFrame *sort) {
    SortTrip trip = {0};
    while (sort_next_trip(&trip, sort_rounds(sort->columns), sort->tiling))
        if (1u << trip.round == sort->k && 1u << trip.bit == sort->j) {
            int last = sort_pass_number(sort->k, sort->j) + trip.passes - 1;
            sort->trip = trip;
            sort->passes = trip.passes;
            sort->k = 1u << trip.last_round;
            sort->j = 1u << (sort_pass_number(sort->k, 1) - last);
            return;
        }
}

SortFrame sort_frame(const Frame *frame) {
    const Frame *before = frame->previous ? frame->previous : frame;
    const Buffer *values = frame_buffer(frame, "values");
    uint32_t n = (uint32_t)values->columns;
    SortFrame sort = {.frame = frame,
                      .n = n,
                      .columns = (uint32_t)frame_property(frame, "row_length", n ? n : 1),
                      .k = (uint32_t)frame_argument(frame, "k", 0),
                      .j = (uint32_t)frame_argument(frame, "j", 0),
                      .tuned = frame_property(frame, "tile_bits", 0),
                      .tiling = {(int)frame_property(frame, "tile_bits", 0),
                                 (int)frame_property(frame, "held_bits", 0)},
                      .reverse = frame_property(frame, "reverse", 0),
                      .values = values,
                      .values_before = frame_buffer(before, "values"),
                      .origin = frame_data(frame, "origin", ELEMENT_U32, 1, n),
                      .origin_before = frame_data(before, "origin", ELEMENT_U32, 1, n)};
    sort.width = 1u << sort_rounds(sort.columns);
    if (sort.tuned)
        find_trip(&sort);
    else
        sort.passes = sort.k != 0;
    return sort;
}

static bool properties_fit(const Frame *frame, size_t n) {
    int64_t columns = frame_property(frame, "row_length", 1);
    int64_t tile = frame_property(frame, "tile_bits", 0);
    int64_t held = frame_property(frame, "held_bits", 0);
    return (columns == 1 || (columns > 1 && (size_t)columns < n)) &&
           (!tile || (tile >= SORT_MIN_TILE_BITS && tile <= SORT_MAX_TILE_BITS &&
                      held >= SORT_MIN_HELD_BITS && held <= SORT_MAX_HELD_BITS));
}

bool sort_check(const Frame *frame) {
    const Buffer *values = frame_buffer(frame, "values");
    if (!values || values->rows != 1 || values->columns > NUMBERS_MAX_COUNT ||
        (values->type != ELEMENT_I32 && values->type != ELEMENT_I64 &&
         values->type != ELEMENT_F32 && values->type != ELEMENT_F64) ||
        !properties_fit(frame, values->columns))
        return false;
    SortFrame sort = sort_frame(frame);
    int round = frame->launch.round;
    bool pass = sort.passes && round >= 1 && round < 32 && sort.k == (uint32_t)1 << round &&
                sort.k <= sort.width && sort.j && sort.j < sort.k && !(sort.j & (sort.j - 1));
    return (frame->number ? pass : !sort.k && !sort.j && !round) &&
           (sort.tuned || driver_all_below(sort.origin, sort.n, sort.n, 0));
}

static SortData shape_of(const SortFrame *frame) {
    return (SortData){
        .n = frame->n, .columns = frame->columns, .rounds = sort_rounds(frame->columns)};
}

static uint32_t wire_of(const SortFrame *frame, uint32_t position) {
    return position / frame->columns * frame->width + position % frame->columns;
}

static SortPlace place_of(const SortFrame *frame, uint32_t position) {
    SortData data = shape_of(frame);
    return sort_place(&data, wire_of(frame, position));
}

SortRun sort_run_of(const SortFrame *frame, uint32_t k, uint32_t position) {
    SortPlace place = place_of(frame, position);
    uint32_t first = position - place.column % k, end = position - place.column + place.length;
    return (SortRun){first, end - first < k ? end : first + k};
}

bool sort_ascending(const SortFrame *frame, uint32_t k, uint32_t position) {
    return sort_run_rises(place_of(frame, position), k, frame->reverse);
}

bool sort_moved(const SortFrame *frame, uint32_t position, uint32_t count) {
    size_t size = frame->tuned ? element_size(frame->values->type) : sizeof *frame->origin;
    const char *now = frame->tuned ? frame->values->data : (const void *)frame->origin;
    const char *before =
        frame->tuned ? frame->values_before->data : (const void *)frame->origin_before;
    return memcmp(now + position * size, before + position * size, count * size) != 0;
}

SortPair sort_explain(const SortFrame *frame, uint32_t position) {
    SortPlace place = place_of(frame, position);
    uint32_t j = frame->tuned ? 0 : frame->j, low = position - (place.column & j);
    uint32_t wire = wire_of(frame, low), pair = j ? (wire + (wire & (j - 1))) / 2 : 0;
    bool compared = j && (place.column | j) < place.length;
    return (SortPair){compared,
                      low,
                      low + j,
                      sort_run_rises(place, frame->k, frame->reverse),
                      compared && frame->origin[low] != frame->origin_before[low],
                      pair / SHAPE_BLOCK,
                      pair % SHAPE_BLOCK};
}

static uint32_t pairs_in_row(uint32_t length, uint32_t j) {
    uint32_t rest = length % (2 * j);
    return (length - rest) / 2 + (rest > j ? rest - j : 0);
}

SortChanges sort_changes(const SortFrame *frame) {
    if (!frame->j)
        return (SortChanges){0};
    const char *name = frame->tuned ? "values" : "origin";
    SortChanges changes = {
        .moved = (uint32_t)buffer_count_changes(frame_buffer(frame->frame, name),
                                                frame_buffer(frame->frame->previous, name))};
    while (changes.moved && !sort_moved(frame, changes.first, 1))
        changes.first++;
    if (frame->tuned)
        return changes;
    changes.swapped = changes.moved / 2;
    changes.compared = frame->n / frame->columns * pairs_in_row(frame->columns, frame->j) +
                       pairs_in_row(frame->n % frame->columns, frame->j);
    return changes;
}

static int64_t rank_at(const Buffer *values, uint32_t position) {
    if (values->type == ELEMENT_I32 || values->type == ELEMENT_F32)
        return sort_rank_32(((const int32_t *)values->data)[position], values->type == ELEMENT_F32);
    return sort_rank_64(((const int64_t *)values->data)[position], values->type == ELEMENT_F64);
}

bool sort_in_order(const SortFrame *frame) {
    for (uint32_t i = 1; i < frame->n; i++)
        if (rank_at(frame->values, i - !frame->reverse) >
                rank_at(frame->values, i - frame->reverse) &&
            i % frame->columns)
            return false;
    return true;
}

/* `number` without `count` bits from bit `from` up. */
static uint32_t without_bits(uint32_t number, int from, int count) {
    return number >> from >> count << from | (number & ((1u << from) - 1));
}

SortHolder sort_holder(const SortFrame *frame, uint32_t position) {
    const SortTrip *trip = &frame->trip;
    uint32_t wire = wire_of(frame, position), blocks = frame->frame->launch.shape.grid.x;
    uint32_t place = without_bits(wire, trip->low, trip->gap) & ((1u << trip->tile) - 1);
    uint32_t tile = without_bits(wire >> trip->low, trip->gap, trip->tile - trip->low);
    return (SortHolder){trip->backwards ? blocks - 1 - tile : tile,
                        without_bits(place, trip->store, trip->held), sort_tile_start(trip, tile)};
}

uint32_t sort_held_position(const SortFrame *frame, SortHolder holder, uint32_t place) {
    SortData data = shape_of(frame);
    SortPlace found = sort_place(&data, holder.start + sort_tile_offset(&frame->trip, place));
    return found.column < found.length ? found.position : frame->n;
}

SortWays sort_ways(const SortTrip *trip) {
    SortWays ways = {0};
    int pass = trip->passes;
    for (int i = trip->step_count - 1; i >= 0; i--) {
        SortStep step = trip->steps[i];
        int before = i ? trip->steps[i - 1].shift : trip->round == 1 ? 0 : trip->load;
        pass -= __builtin_popcount(step.passes);
        if (step.shift != before && !step.lanes)
            ways.ways[pass] = SORT_REGROUPED;
        for (int lanes = __builtin_popcount(step.lanes); lanes; lanes--)
            ways.ways[--pass] = SORT_BY_SHUFFLE;
    }
    for (pass = 0; pass < trip->passes; pass++)
        ways.counts[ways.ways[pass]]++;
    return ways;
}
