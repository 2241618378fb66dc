/* Plans the trips of the tuned sort. */
#include "kernels/sort/steps.h"

/* Few keys leave the card waiting on single warps, so small tiles and threads win. With many,
 * memory is the limit, and large tiles need fewer trips. A row that fits a tile needs only one. */
SortTiling sort_tiling(int rounds, size_t count, bool wide) {
    bool many_trips = rounds > 14 && !wide;
    if (count >= 3 << 19 || (many_trips && count > 1 << 19))
        return (SortTiling){rounds == 14 || (many_trips && count >= 1 << 23) ? 14 : 13, 5};
    if (rounds <= 12)
        return (SortTiling){sort_greater(rounds, SORT_MIN_TILE_BITS), 4};
    return (SortTiling){count <= 1u << (wide ? 19 : 14) ? 11 : 12, 4};
}

static void choose_bits(SortTrip *trip, int rounds) {
    trip->low = trip->tile;
    trip->last_round = trip->round;
    if (trip->round == 1) {
        trip->last_round = rounds < trip->tile ? rounds : trip->tile;
    } else if (trip->bit >= trip->tile) {
        trip->low = SORT_STRETCH_BITS;
        trip->gap = trip->bit + 1 - trip->tile;
    } else if (trip->round < rounds && trip->bit + 1 < trip->tile) {
        trip->last_round++; /* the bits that this round leaves spare start the next */
        trip->low = trip->bit + 1;
        trip->gap = trip->last_round - trip->tile;
    }
}

bool sort_next_trip(SortTrip *trip, int rounds, SortTiling tiling) {
    int round = trip->round, bit = trip->bit - trip->passes;
    if (!round)
        round = 1;
    while (bit < 0)
        bit += ++round;
    if (round > rounds)
        return false;
    *trip = (SortTrip){.tile = tiling.tile,
                       .held = tiling.held,
                       .round = round,
                       .bit = bit,
                       .backwards = trip->round && !trip->backwards};
    choose_bits(trip, rounds);
    trip->spread = 1u << trip->gap;
    sort_plan_steps(trip);
    return true;
}

int sort_count_trips(int rounds, SortTiling tiling) {
    int count = 0;
    for (SortTrip trip = {0}; sort_next_trip(&trip, rounds, tiling);)
        count++;
    return count;
}
