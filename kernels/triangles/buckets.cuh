/* Sorts buckets in shared memory. A rank's bucket holds the heads of its arcs, in any order. */
#pragma once

#include "kernels/triangles/lanes.cuh"
#include "kernels/triangles/tuned.h"

constexpr uint32_t PLACES = 8, ROOM = PLACES * SHAPE_BLOCK; /* of a thread, and of a block */
static_assert(TRIANGLES_TILE <= ROOM && ROOM % TRIANGLES_WORD_RANKS == 0);

/* A block's shared memory. Once a piece is sorted, the bins are free for other use. */
struct Tile {
    __align__(16) uint32_t bins[ROOM + 1];
    uint32_t heads[ROOM];
    uint16_t firsts[TRIANGLES_TILE + 1]; /* each list's first place */
};

/* What is in a tile: whole lists, or a part of one that does not fit. */
struct Piece {
    uint32_t rank, arc;     /* of the first list, and of its first arc */
    uint32_t skipped;       /* arcs of that list in earlier pieces */
    uint32_t count;         /* arcs */
    uint32_t lists[PLACES]; /* which of the lists each of this thread's places is in */
};

/* Calls take(k, i) for the k-th of this thread's places i below `count`. Unrolled, so that the
 * arrays that k picks from stay in registers. */
template <typename Take> __device__ static void for_places(uint32_t count, Take take) {
#pragma unroll
    for (uint32_t k = 0; k < PLACES; k++)
        if (k * SHAPE_BLOCK + threadIdx.x < count)
            take(k, k * SHAPE_BLOCK + threadIdx.x);
}

__device__ static void clear_bins(Tile &tile) {
    for (uint32_t i = threadIdx.x; i < ROOM / 4; i += SHAPE_BLOCK)
        ((uint4 *)tile.bins)[i] = {};
    __syncthreads();
}

/* Turns each bin's count into the sum of those before it. */
__device__ static void add_up_bins(Tile &tile) {
    __syncthreads();
    uint4 *mine = (uint4 *)tile.bins + threadIdx.x * (PLACES / 4), fours[PLACES / 4];
    uint32_t sum = 0, all;
    for (uint32_t i = 0; i < PLACES / 4; i++) {
        fours[i] = mine[i];
        sum += fours[i].x + fours[i].y + fours[i].z + fours[i].w;
    }
    sum = sum_before(sum, all);
    for (uint32_t i = 0; i < PLACES / 4; i++) {
        uint4 four = fours[i];
        mine[i] = {sum, sum + four.x, sum + four.x + four.y, sum + four.x + four.y + four.z};
        sum += four.x + four.y + four.z + four.w;
    }
    if (!threadIdx.x)
        tile.bins[ROOM] = all;
    __syncthreads();
}

/* Halves the exponent. Unlike the card's own approximation, it is sure never to fall. */
__device__ static float rough_root(uint32_t value) {
    return __uint_as_float(__float_as_uint((float)value) / 2 + __float_as_uint(1.0F) / 2);
}

/* A list has a bin for each of its arcs, and they widen with the rank, as lists thin out. An arc's
 * place is then where its bin begins, plus the smaller ones among the few in there. */
__device__ static void sort_lists(const TrianglesTunedData &data, Tile &tile, Piece &piece,
                                  uint32_t list_count) {
    uint32_t *lists = piece.lists, heads[PLACES], bins[PLACES];
    for (uint32_t i = threadIdx.x; i <= list_count; i += SHAPE_BLOCK)
        tile.firsts[i] = (uint16_t)(data.firsts[piece.rank + i] - piece.arc);
    clear_bins(tile);
    for (uint32_t left = list_count; left > 1; left -= left / 2)
        for_places(ALL, [&](uint32_t k, uint32_t i) {
            lists[k] += tile.firsts[lists[k] + left / 2] <= i ? left / 2 : 0;
        });
    for_places(piece.count, [&](uint32_t k, uint32_t i) {
        uint32_t begin = __ldg(&data.bucket_begins[piece.rank + lists[k]]);
        heads[k] = __ldcs(&data.buckets[begin + i - tile.firsts[lists[k]]]);
    });
    for_places(piece.count, [&](uint32_t k, uint32_t) {
        uint32_t first = tile.firsts[lists[k]], length = tile.firsts[lists[k] + 1] - first;
        float scale = __fdividef(length, rough_root(piece.rank + lists[k]));
        uint32_t bin = first + min((uint32_t)(scale * rough_root(heads[k])), length - 1);
        bins[k] = atomicAdd(&tile.bins[bin], 1) << 16 | bin;
    });
    add_up_bins(tile);
    for_places(piece.count, [&](uint32_t k, uint32_t) {
        tile.heads[tile.bins[(uint16_t)bins[k]] + (bins[k] >> 16)] = heads[k];
    });
    __syncthreads();
    for_places(piece.count, [&](uint32_t k, uint32_t) {
        uint32_t other = tile.bins[(uint16_t)bins[k]], end = tile.bins[(uint16_t)bins[k] + 1];
#pragma unroll 1
        for (bins[k] = other; other < end; other++)
            bins[k] += tile.heads[other] < heads[k];
    });
    __syncthreads();
    for_places(piece.count, [&](uint32_t k, uint32_t) { tile.heads[bins[k]] = heads[k]; });
}

/* Those of a long list's heads that are among the ROOM ranks from `low` on, with a bin for each
 * rank. Returns how many there are. */
__device__ static uint32_t sort_part(const TrianglesTunedData &data, Tile &tile, uint32_t tail,
                                     uint32_t low) {
    if (!threadIdx.x)
        tile.firsts[0] = 0;
    clear_bins(tile);
    uint32_t end = data.bucket_ends[tail];
    for (uint32_t i = data.bucket_begins[tail] + threadIdx.x; i < end; i += SHAPE_BLOCK)
        if (uint32_t bin = data.buckets[i] - low; bin < ROOM)
            tile.bins[bin] = 1;
    add_up_bins(tile);
    for (uint32_t bin = threadIdx.x; bin < ROOM; bin += SHAPE_BLOCK)
        if (tile.bins[bin] < tile.bins[bin + 1])
            tile.heads[tile.bins[bin]] = low + bin;
    return tile.bins[ROOM];
}

/* The first rank with so many arcs and ranks before it. For a whole warp. */
__device__ static uint32_t rank_after(const TrianglesTunedData &data, uint32_t items) {
    uint32_t low = 0;
    for (uint32_t step = 1U << data.bits / 5 * 5; step; step /= WARP) {
        uint32_t rank = low + (lane() + 1) * step - 1;
        low += step * __popc(__ballot_sync(ALL, rank < data.n && data.firsts[rank] + rank < items));
    }
    return low;
}

/* The lists that begin in this block's share of the arcs and ranks. All but the last fit a tile. */
__device__ static TrianglesSpan lists_of_block(const TrianglesTunedData &data) {
    __shared__ uint32_t bounds[2];
    if (uint32_t warp = threadIdx.x / WARP; warp < 2) {
        uint32_t rank = rank_after(data, (data.part.begin + blockIdx.x + warp) * TRIANGLES_TILE);
        if (!lane())
            bounds[warp] = rank;
    }
    __syncthreads();
    return {bounds[0], bounds[1]};
}

/* Sorts this block's lists, most often as one piece, and calls use(piece) for each. */
template <typename Use>
__device__ static void sort_buckets(const TrianglesTunedData &data, Tile &tile, Use use) {
    TrianglesSpan ranks = lists_of_block(data);
    for (uint32_t skipped = 0, low = 0; ranks.begin < ranks.end;) {
        Piece piece = {ranks.begin, data.firsts[ranks.begin], skipped};
        uint32_t lists = span_length(ranks);
        lists -= lists > 1 && data.firsts[ranks.end] - piece.arc > ROOM;
        uint32_t arcs = piece.count = data.firsts[piece.rank + lists] - piece.arc;
        if (arcs > ROOM)
            piece.count = sort_part(data, tile, piece.rank, low);
        else if (arcs)
            sort_lists(data, tile, piece, lists);
        __syncthreads();
        if (piece.count)
            use(piece);
        __syncthreads();
        bool done = skipped + piece.count == arcs;
        ranks.begin += done ? lists : 0;
        skipped = done ? 0 : skipped + piece.count;
        low = done ? 0 : low + ROOM;
    }
}
