/* The pass of plain.cu on the CPU, with the same buffers after it. */
#include "kernels/sort/sort.h"

static void exchange(uint32_t *items, uint32_t low, uint32_t high) {
    uint32_t kept = items[low];
    items[low] = items[high];
    items[high] = kept;
}

/* Swaps by a mask: a branch on random values would be guessed wrong half the time. */
#define DEFINE_COMPARE(name, Bits, rank)                                                           \
    static inline bool name(const SortData *data, SortPlace place) {                               \
        uint32_t low = place.position, high = low + data->j;                                       \
        Bits one = ((Bits *)data->values)[low], other = ((Bits *)data->values)[high];              \
        Bits left = rank(one, data->floating), right = rank(other, data->floating);                \
        bool rises = sort_run_rises(place, data->k, data->reverse);                                \
        bool swap = (left != right) & ((left > right) == rises);                                   \
        Bits difference = (one ^ other) & -(Bits)swap;                                             \
        ((Bits *)data->values)[low] = one ^ difference;                                            \
        ((Bits *)data->values)[high] = other ^ difference;                                         \
        return swap;                                                                               \
    }

DEFINE_COMPARE(compare_32, int32_t, sort_rank_32)
DEFINE_COMPARE(compare_64, int64_t, sort_rank_64)

static void pass(Shape shape, const SortData *shared) {
    SortData data = *shared;
    uint32_t pairs = shape.grid.x * shape.block.x;
#pragma omp parallel for firstprivate(data) if (pairs >= TWIN_THREADS_FROM)
    for (uint32_t pair = 0; pair < pairs; pair++) {
        SortPlace place = sort_place(&data, sort_pair_low(pair, data.j));
        if (place.column + data.j >= place.length)
            continue;
        bool swapped = data.wide ? compare_64(&data, place) : compare_32(&data, place);
        if (data.origin && swapped)
            exchange(data.origin, place.position, place.position + data.j);
    }
}

const SortKernels *sort_twin(void) {
    static const SortKernels kernels = {.pass = pass};
    return &kernels;
}
