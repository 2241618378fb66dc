/* The trips of tuned.cu on the CPU, with the same values after each. A thread takes a tile at a
 * time, its cache stands for shared memory, and the compiler turns the loops into vector code. */
#include "kernels/sort/sort.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Eight vectors stay in registers for three passes. */
enum { GROUP_BITS = 3, GROUP = 1 << GROUP_BITS };

static int min_int(int a, int b) {
    return a < b ? a : b;
}

#define Key int32_t
#define Bits uint32_t
#define SIZED(name) name##_32
#include "kernels/sort/tuned_tile.h"
#undef Key
#undef Bits
#undef SIZED

#define Key int64_t
#define Bits uint64_t
#define SIZED(name) name##_64
#include "kernels/sort/tuned_tile.h"

static void run_trip(const SortLaunch *launch, const SortData *data, GpuStream *stream) {
    (void)stream;
    const SortTrip *trip = &launch->trip;
#pragma omp parallel for schedule(dynamic, 4) if (data->n >= TWIN_THREADS_FROM)
    for (uint32_t tile = 0; tile < launch->shape.grid.x; tile++) {
        uint32_t start = sort_tile_start(trip, launch->first_tile + tile);
        if (sort_wire_exists(data, start))
            (data->wide ? sort_tile_64 : sort_tile_32)(*data, trip, start);
    }
}

const SortTunedKernels *sort_tuned_twin(void) {
    static const SortTunedKernels kernels = {.trip = run_trip};
    return &kernels;
}
