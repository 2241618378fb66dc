/* Bitonic sort, one launch for each column of the comparator network. */
#include "kernels/sort/sort.h"

__device__ static int32_t rank(int32_t bits, bool floating) {
    return sort_rank_32(bits, floating);
}

__device__ static int64_t rank(int64_t bits, bool floating) {
    return sort_rank_64(bits, floating);
}

template <typename Item> __device__ void exchange(Item *items, uint32_t low, uint32_t high) {
    Item kept = items[low];
    items[low] = items[high];
    items[high] = kept;
}

/* Needs:   each stretch of 2j values is bitonic: it rises and then falls, or is a rotation of that.
 * Threads: one for each pair of places in a row that differ only in bit j.
 * Leaves:  each stretch of j is bitonic, and in order with its neighbour the way its run goes. */
template <typename Bits> __global__ void sort_pass(SortData data) {
    SortPlace place = sort_place(&data, sort_pair_low(thread_index(), data.j));
    if (place.column + data.j >= place.length)
        return;
    /*> This pair is no other thread's. */
    uint32_t low = place.position, high = low + data.j;
    Bits *values = (Bits *)data.values;
    Bits left = rank(values[low], data.floating), right = rank(values[high], data.floating);
    /*> Runs rise and fall in turn. */
    bool rises = sort_run_rises(place, data.k, data.reverse);
    /*> Swap if they go against the run. */
    if (rises ? left > right : left < right) {
        exchange(values, low, high);
        if (data.origin)
            exchange(data.origin, low, high);
    }
}

static void prepare() {
    load_kernels(sort_pass<int32_t>, sort_pass<int64_t>);
}

static void launch(Shape shape, const SortData *data) {
    auto kernel = data->wide ? sort_pass<int64_t> : sort_pass<int32_t>;
    kernel<<<dimensions(shape.grid), dimensions(shape.block)>>>(*data);
}

const SortKernels *sort_plain(void) {
    static const SortKernels kernels = {prepare, launch};
    return &kernels;
}
