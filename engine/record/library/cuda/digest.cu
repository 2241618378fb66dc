/* Sums up pages and buffers where they lie, so that little has to cross to the host. */
#include "engine/record/library/digest.h"

/* Needs:   `memory` and `page_bytes` are multiples of 16; blocks of DIGEST_THREADS.
 * Threads: a block for each page, whose threads take 16 bytes at a time.
 * Leaves:  digests[page] for each page of the `bytes`. */
extern "C" __global__ void warpwalk_digest(const uint8_t *memory, size_t bytes, uint32_t page_bytes,
                                           PageDigest *digests) {
    __shared__ uint64_t warp_sums[DIGEST_THREADS / 32];
    size_t start = (size_t)blockIdx.x * page_bytes;
    const uint8_t *page = memory + start;
    uint32_t size = min(bytes - start, (size_t)page_bytes);
    uint64_t sum = 0, differs = 0, filled = page[0] * 0x0101010101010101u;
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < size / 16; i += DIGEST_THREADS) {
        ulonglong2 words = ((const ulonglong2 *)page)[i];
        sum += digest_mix(words.x, 2 * i) + digest_mix(words.y, 2 * i + 1);
        differs |= (words.x ^ filled) | (words.y ^ filled);
    }
    if (uint32_t at = size / 16 * 16 + threadIdx.x; at < size) {
        sum += digest_mix(page[at], page_bytes + at);
        differs |= page[at] ^ page[0];
    }
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    bool varied = __syncthreads_or(differs != 0);
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < DIGEST_THREADS / 32; warp++)
            sum += warp_sums[warp];
        digests[blockIdx.x] = {sum, varied ? -1 : page[0]};
    }
}

/* The least and the greatest key of numbers of up to 32 bits, in the top bits of a word. */
struct KeyRange {
    uint32_t least, greatest;
};

/* partial_add takes four times the instructions, so it gets only what has a NaN or an infinity. */
template <uint32_t WIDTH>
static __device__ bool widen_if_finite(KeyRange *range, NumberFormat format, ulonglong2 words) {
    constexpr uint32_t SHIFT = 32 - 8 * WIDTH;
    uint32_t sign = format.sign << SHIFT, exponent = format.exponent << SHIFT;
    uint32_t flips = exponent ? ~0u : 0;
    KeyRange wider = *range;
#pragma unroll
    for (uint32_t at = 0; at < 16; at += WIDTH) {
        uint32_t bits = (uint32_t)((at < 8 ? words.x : words.y) >> at % 8 / 4 * 32)
                        << (SHIFT - at % 4 * 8);
        uint32_t key = bits ^ (((uint32_t)((int32_t)bits >> 31) & flips) | sign);
        wider = {min(wider.least, key), max(wider.greatest, key)};
    }
    if (exponent && (wider.greatest >= (exponent | sign) || wider.least <= ~(exponent | sign)))
        return false;
    *range = wider;
    return true;
}

template <uint32_t WIDTH>
static __device__ PartialSummary sum_share(const uint8_t *memory, uint64_t bytes,
                                           NumberFormat format, uint64_t thread, uint64_t threads) {
    PartialSummary sum = partial_empty();
    KeyRange range = {~0u, 0};
    for (uint64_t i = thread; i < bytes / 16; i += threads) {
        ulonglong2 words = ((const ulonglong2 *)memory)[i];
        if constexpr (WIDTH < 8)
            if (widen_if_finite<WIDTH>(&range, format, words)) {
                sum.digest += digest_mix(words.x, 2 * i) + digest_mix(words.y, 2 * i + 1);
                continue;
            }
        partial_add(&sum, format, WIDTH, words.x, 2 * i, 8);
        partial_add(&sum, format, WIDTH, words.y, 2 * i + 1, 8);
    }
    if constexpr (WIDTH < 8)
        if (range.least <= range.greatest)
            partial_merge(&sum,
                          {0, range.least >> (32 - 8 * WIDTH), range.greatest >> (32 - 8 * WIDTH)});
    if (uint64_t at = bytes / 16 * 16 + 8 * thread; at < bytes) {
        uint32_t size = bytes - at < 8 ? bytes - at : 8;
        uint64_t word = 0;
        for (uint32_t i = 0; i < size; i++)
            word |= (uint64_t)memory[at + i] << 8 * i;
        partial_add(&sum, format, WIDTH, word, at / 8, size);
    }
    return sum;
}

/* Needs:   each address is a multiple of 16; the batch's blocks, of DIGEST_THREADS.
 * Threads: those of a job's blocks take 16 bytes at a time in turn.
 * Leaves:  results[block] for each block. */
extern "C" __global__ void warpwalk_summarise(const SummaryBatch batch, PartialSummary *results) {
    __shared__ PartialSummary of_warps[DIGEST_THREADS / 32];
    uint32_t index = 0;
    while (blockIdx.x - batch.jobs[index].first_block >= batch.jobs[index].blocks)
        index++;
    const SummaryJob job = batch.jobs[index];
    const uint8_t *memory = (const uint8_t *)job.address;
    uint32_t thread = (blockIdx.x - job.first_block) * DIGEST_THREADS + threadIdx.x;
    uint32_t threads = job.blocks * DIGEST_THREADS, width = job.format.bytes;
    PartialSummary sum = width == 1   ? sum_share<1>(memory, job.bytes, job.format, thread, threads)
                         : width == 2 ? sum_share<2>(memory, job.bytes, job.format, thread, threads)
                         : width == 4
                             ? sum_share<4>(memory, job.bytes, job.format, thread, threads)
                             : sum_share<8>(memory, job.bytes, job.format, thread, threads);
    for (int distance = 16; distance; distance /= 2) {
        auto other = [=](uint64_t value) { return __shfl_down_sync(~0u, value, distance); };
        partial_merge(&sum,
                      {other(sum.digest), other(sum.least), other(sum.greatest), other(sum.nans),
                       other(sum.plus_infinities), other(sum.minus_infinities)});
    }
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < DIGEST_THREADS / 32; warp++)
            partial_merge(&sum, of_warps[warp]);
        results[blockIdx.x] = sum;
    }
}

/* The driver's copies and memsets refuse a graph's own memory outside its launch.
 * Needs:   `from` is NULL for a memset, whose `pattern` is four bytes that repeat.
 * Threads: any number, a byte at a time.
 * Leaves:  the bytes at `to`. */
extern "C" __global__ void warpwalk_transfer(uint8_t *to, const uint8_t *from, size_t bytes,
                                             uint32_t pattern) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes; i += gridDim.x * blockDim.x)
        to[i] = from ? from[i] : pattern >> i % 4 * 8;
}
