/* Cuts the tuned sort's trips into launches, and puts them in order. */
#include "engine/algorithms/sort/schedule.h"

/* With smaller parts, the card would finish launches faster than the host can make them. */
enum { MIN_PART_BYTES = 16 << 20 };

typedef struct {
    const SortData *data;
    SortTiling tiling;
    int part_bits;
    SortVisit *visit;
    void *context;
} Schedule;

int sort_part_bits(const SortData *data, SortTiling tiling, size_t cache_bytes) {
    size_t size = data->wide ? 8 : 4, room = cache_bytes / 4 * 3;
    if (room < MIN_PART_BYTES || data->rounds <= tiling.tile)
        return 0;
    int bits = 63 - __builtin_clzll(room / size);
    return data->n >> bits ? bits : 0;
}

/* A trip compares wires only within stretches of 2^this. */
static int reach(const SortTrip *trip) {
    return trip->tile + trip->gap;
}

static uint32_t last_wire(const SortData *data) {
    uint32_t last = data->n - 1;
    return last / data->columns << data->rounds | last % data->columns;
}

/* Up to the last one that holds a value. */
static uint32_t count_tiles(const SortData *data, const SortTrip *trip) {
    uint64_t last = last_wire(data),
             stretches = ((last & ((1ULL << reach(trip)) - 1)) >> trip->low) + 1;
    return (last >> reach(trip) << trip->gap) +
           (stretches < trip->spread ? stretches : trip->spread);
}

static bool visit_tiles(const Schedule *schedule, const SortTrip *trip, uint32_t first,
                        uint32_t count, int queue) {
    uint32_t tiles = count_tiles(schedule->data, trip);
    if (first >= tiles)
        return true;
    Shape shape = {{count < tiles - first ? count : tiles - first, 1, 1},
                   {1U << (trip->tile - trip->held), 1, 1}};
    return schedule->visit(schedule->context, &(SortLaunch){*trip, shape, first, queue});
}

static bool visit_part(const Schedule *schedule, const SortTrip *trip, uint32_t part) {
    uint32_t tiles = 1U << (schedule->part_bits - trip->tile), first = part * tiles;
    if (reach(trip) == schedule->part_bits)
        return visit_tiles(schedule, trip, first, tiles, 0);
    return visit_tiles(schedule, trip, first, tiles / 2, 1) &&
           visit_tiles(schedule, trip, first + tiles / 2, tiles / 2, 2);
}

/* From `trip` on, the trips that stay within parts. It becomes the last of them. */
static bool visit_parts(const Schedule *schedule, SortTrip *trip) {
    const SortTrip start = *trip;
    for (uint32_t part = 0; part <= last_wire(schedule->data) >> schedule->part_bits; part++) {
        SortTrip next = start;
        do {
            *trip = next;
            if (!visit_part(schedule, trip, part))
                return false;
        } while (sort_next_trip(&next, schedule->data->rounds, schedule->tiling) &&
                 reach(&next) <= schedule->part_bits);
    }
    return true;
}

void sort_schedule(const SortData *data, SortTiling tiling, int part_bits, SortVisit *visit,
                   void *context) {
    Schedule schedule = {data, tiling, part_bits, visit, context};
    bool going = true;
    for (SortTrip trip = {0}; going && sort_next_trip(&trip, data->rounds, tiling);)
        going = reach(&trip) <= part_bits ? visit_parts(&schedule, &trip)
                                          : visit_tiles(&schedule, &trip, 0, UINT32_MAX, 0);
}

static bool count_launch(void *count, const SortLaunch *launch) {
    (void)launch;
    ++*(int64_t *)count;
    return true;
}

int64_t sort_count_launches(const SortData *data, SortTiling tiling, int part_bits) {
    int64_t count = 0;
    sort_schedule(data, tiling, part_bits, count_launch, &count);
    return count;
}
