/* Cuts a trip into steps. The host does so for every launch, and the compiler for the kernels that
 * have their steps built in. */
#pragma once

#include "kernels/sort/trips.h"

#ifdef __cplusplus
#define SORT_PLANNER HOST_DEVICE constexpr
#else
#define SORT_PLANNER HOST_DEVICE
#endif

/* Passes on the bits below this one are cheaper by shuffles than by dealing the tile out again. */
enum { SORT_SHUFFLED_BITS = 7 };

SORT_PLANNER int sort_greater(int a, int b) {
    return a > b ? a : b;
}

SORT_PLANNER SortSpan sort_trip_span(const SortTrip *trip, int round) {
    SortSpan span = {trip->round == 1 ? round - 1 : trip->bit, 0};
    if (trip->round > 1 && (round > trip->round || trip->bit >= trip->tile)) {
        span.top = trip->tile - 1;
        span.bottom = trip->low;
    }
    return span;
}

/* Adds the step that starts with the pass on bit `top`, and returns the next pass's bit or -1. A
 * warp's lanes differ in the lowest five bits that its threads do not hold. */
SORT_PLANNER int sort_add_step(SortTrip *trip, int round, int top, int bottom) {
    int held = trip->held, bits = (2 << top) - (1 << bottom);
    bool loading = !trip->step_count && trip->round > 1;
    SortStep *step = &trip->steps[trip->step_count++];
    step->round = round;
    if (top < held && bottom) {
        step->shift = step[-1].shift;
        step->lanes = bits;
        return -1;
    }
    if (top < (loading ? held : SORT_SHUFFLED_BITS) && !bottom) {
        step->lanes = bits >> held;
        step->passes = bits % (1 << held);
        return -1;
    }
    step->shift = sort_greater(top - held + 1, held);
    step->passes = bits >> step->shift;
    return step->shift - 1;
}

/* Fills in what follows from the tile's bits and the first and last rounds. The rest must be 0. */
SORT_PLANNER void sort_plan_steps(SortTrip *trip) {
    for (int round = trip->round; round <= trip->last_round; round++) {
        SortSpan span = sort_trip_span(trip, round);
        trip->passes += span.top - span.bottom + 1;
        for (int top = span.top; round > trip->held && top >= span.bottom;)
            top = sort_add_step(trip, round, top, span.bottom);
    }
    int held = trip->held, count = trip->step_count;
    trip->load = sort_greater(trip->round > 1 ? trip->steps[0].shift : 0, held);
    trip->store = sort_greater(count ? trip->steps[count - 1].shift : 0, held);
    trip->steps[count].round = sort_greater(trip->last_round, trip->held);
    trip->steps[count].shift = trip->store;
}

/* Trips that use every bit of their tile, and have the same `low`, have the same steps. This plans
 * one of them, their model, in a zeroed trip. A `low` of 0 stands for the first trip. */
SORT_PLANNER void sort_plan_model(SortTrip *trip, int tile, int held, int low) {
    bool high = low == SORT_STRETCH_BITS;
    trip->tile = tile;
    trip->held = held;
    trip->low = low ? low : tile;
    trip->round = low ? tile + 1 : 1;
    trip->bit = high ? tile : sort_greater(low - 1, 0);
    trip->last_round = low ? trip->round + (!high && low < tile) : tile;
    sort_plan_steps(trip);
}

/* That `low`, or -1 for a trip that has no model. */
HOST_DEVICE int sort_model_of(const SortTrip *trip) {
    if (trip->round == 1)
        return trip->last_round == trip->tile ? 0 : -1;
    return trip->gap || trip->bit + 1 == trip->tile ? trip->low : -1;
}
