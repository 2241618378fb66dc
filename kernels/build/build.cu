/* Edges become keys, CUB sorts them, and the last of each run of equal keys stands for the run. */
#include "kernels/build/build.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

enum { BLOCK = 256 };

/* Needs:   ends holds count first ends, then count second ones, all below 2^id_bits.
 * Threads: one per edge.
 * Leaves:  keys that sort as the pairs do, with the lower end first unless directed. */
static __global__ void build_pack(const uint32_t *ends, uint64_t *keys, uint32_t count, int id_bits,
                                  bool directed) {
    uint32_t e = blockIdx.x * BLOCK + threadIdx.x;
    if (e >= count)
        return;
    uint32_t from = ends[e], to = ends[count + e], first = directed ? from : min(from, to);
    keys[e] = (uint64_t)first << id_bits | (from ^ to ^ first);
}

/* Needs:   keys sorted.
 * Threads: one per edge.
 * Leaves:  place[e] is 1 where a run of equal keys starts, and else 0. */
static __global__ void build_mark(const uint64_t *keys, uint32_t *place, uint32_t count) {
    uint32_t e = blockIdx.x * BLOCK + threadIdx.x;
    if (e < count)
        place[e] = !e || keys[e] != keys[e - 1];
}

/* Needs:   place[e] numbers e's run, from 1.
 * Threads: one per edge.
 * Leaves:  the last edge of each run in ends and merged. The sort was stable, so it came last. */
static __global__ void build_unpack(const uint64_t *keys, const int64_t *weight,
                                    const uint32_t *place, uint32_t *ends, int64_t *merged,
                                    uint32_t count, int id_bits) {
    uint32_t e = blockIdx.x * BLOCK + threadIdx.x;
    if (e >= count || (e + 1 < count && place[e + 1] == place[e]))
        return;
    uint32_t run = place[e] - 1;
    ends[run] = (uint32_t)(keys[e] >> id_bits);
    ends[count + run] = (uint32_t)keys[e] & ((1u << id_bits) - 1);
    merged[run] = weight[e];
}

/* Needs:   build_unpack is done.
 * Threads: one per edge but the last.
 * Leaves:  the lightest weight of each run in merged. */
static __global__ void build_lighten(const int64_t *weight, const uint32_t *place, int64_t *merged,
                                     uint32_t count) {
    uint32_t e = blockIdx.x * BLOCK + threadIdx.x;
    if (e + 1 < count && place[e + 1] == place[e])
        atomicMin((long long *)&merged[place[e] - 1], (long long)weight[e]);
}

static const char *problem(cudaError_t sorted, cudaError_t summed) {
    return sorted || summed ? cudaGetErrorString(sorted ? sorted : summed) : nullptr;
}

const char *build_measure(BuildData *data) {
    cub::DoubleBuffer<uint64_t> keys;
    cub::DoubleBuffer<int64_t> weights;
    size_t sorting = 0, summing = 0;
    cudaError_t sorted = cub::DeviceRadixSort::SortPairs(nullptr, sorting, keys, weights,
                                                         data->count, 0, 2 * data->id_bits);
    cudaError_t summed =
        cub::DeviceScan::InclusiveSum(nullptr, summing, data->place, data->place, data->count);
    data->scratch_bytes = sorting > summing ? sorting : summing;
    return problem(sorted, summed);
}

const char *build_merge(BuildData *data) {
    uint32_t count = data->count, blocks = (count + BLOCK - 1) / BLOCK;
    cub::DoubleBuffer<uint64_t> keys(data->spare_ends, (uint64_t *)data->ends);
    cub::DoubleBuffer<int64_t> weights(data->weight, data->spare_weight);
    build_pack<<<blocks, BLOCK>>>(data->ends, keys.Current(), count, data->id_bits, data->directed);
    cudaError_t sorted = cub::DeviceRadixSort::SortPairs(data->scratch, data->scratch_bytes, keys,
                                                         weights, count, 0, 2 * data->id_bits);
    data->ends = (uint32_t *)keys.Alternate();
    data->spare_ends = keys.Current();
    data->weight = weights.Alternate();
    data->spare_weight = weights.Current();
    build_mark<<<blocks, BLOCK>>>(keys.Current(), data->place, count);
    cudaError_t summed = cub::DeviceScan::InclusiveSum(data->scratch, data->scratch_bytes,
                                                       data->place, data->place, count);
    build_unpack<<<blocks, BLOCK>>>(keys.Current(), weights.Current(), data->place, data->ends,
                                    data->weight, count, data->id_bits);
    if (!data->keep_last)
        build_lighten<<<blocks, BLOCK>>>(weights.Current(), data->place, data->weight, count);
    return problem(sorted, summed);
}
