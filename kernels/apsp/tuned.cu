/* Floyd-Warshall as min-plus products of 128 x 128 tiles, with the results in registers. */
#ifdef __NVCC__
#include <cuda_pipeline.h>
#endif
#include <type_traits>

#include "kernels/apsp/tuned.h"

/* A register holds a word: one length, or two of 16 bits. */
template <typename Length> using Word = std::conditional_t<sizeof(Length) == 2, uint32_t, Length>;

/* min(best, first + second). The first two are one instruction each on Hopper. For older cards CUDA
 * makes an add and a min of the second, and the driver does not choose the first. */
__device__ static inline uint32_t shorter(uint32_t best, uint32_t first, uint32_t second) {
    return __viaddmin_u16x2(first, second, best);
}

__device__ static inline int32_t shorter(int32_t best, int32_t first, int32_t second) {
    return __viaddmin_s32(first, second, best);
}

/* After a negative cycle the sum may wrap around. Nobody reads the matrix then. */
__device__ static inline int64_t shorter(int64_t best, int64_t first, int64_t second) {
    return min(best, (int64_t)((uint64_t)first + (uint64_t)second));
}

/* The least of three, which is also one instruction on Hopper. */
__device__ static inline uint32_t least(uint32_t best, uint32_t one, uint32_t other) {
    return __vimin3_u16x2(best, one, other);
}

__device__ static inline int32_t least(int32_t best, int32_t one, int32_t other) {
    return __vimin3_s32(best, one, other);
}

/* first + second, on the multiplier, which would otherwise idle. The compiler cannot know that
 * blockDim.z is 1. No 16-bit length is above 2^15 - 1, so none carries into its neighbour. */
template <typename Number> __device__ Number joined(Number first, Number second) {
    return (Number)(first * blockDim.z + second);
}

/* Four words, which move in 16-byte accesses. */
template <typename Length> struct alignas(16) Quad { Word<Length> word[4]; };

/* The 64 cells of a tile that one thread keeps in registers. The block is 16 x 16 threads, and each
 * has two groups of four rows, 64 apart, and in each row every 16th quad. */
template <typename Length> struct Patch {
    static constexpr int CELLS = 4 * sizeof(Word<Length>) / sizeof(Length); /* in a quad */
    static constexpr int ROW = APSP_SIDE / CELLS; /* quads in a row of a tile */
    static constexpr int LEGS = APSP_SIDE / 4;    /* and in a column of it, in `legs` */
    static constexpr int WIDE = ROW / 16;
    /* Blocks on a multiprocessor, so that one computes while another loads. */
    static constexpr int BLOCKS = sizeof(Length) == 8 ? 1 : 2;

    Quad<Length> best[8][WIDE];
    uint32_t x = threadIdx.x % 16, y = threadIdx.x / 16;
    Quad<Length> *corner;
    uint32_t pitch;

    __device__ Patch(const ApspBand &band, uint32_t row, uint32_t column)
        : pitch(band.tiles * ROW) {
        corner = (Quad<Length> *)band.cells + ((size_t)row * APSP_SIDE + 4 * y) * pitch +
                 column * ROW + x;
#pragma unroll
        for (int i = 0; i < 8 * WIDE; i++)
            best[i / WIDE][i % WIDE] = home(i / WIDE)[i % WIDE * 16];
    }

    __device__ Quad<Length> *home(int i) const {
        return corner + (i / 4 * 64 + i % 4) * pitch;
    }

    __device__ void store() const {
#pragma unroll
        for (int i = 0; i < 8 * WIDE; i++)
            home(i / WIDE)[i % WIDE * 16] = best[i / WIDE][i % WIDE];
    }

    /* The lengths to and from one stop: three to six quads of shared memory serve all 64 cells. */
    struct Stop {
        Quad<Length> to[2], from[WIDE];

        __device__ Word<Length> first(int i) const {
            return to[i / 4].word[i % 4];
        }

        __device__ Word<Length> second(int j) const {
            return from[j / 4].word[j % 4];
        }
    };

    __device__ Stop read_stop(const Quad<Length> *to_stop, const Quad<Length> *from_stop) const {
        Stop stop = {{to_stop[y], to_stop[y + 16]}};
#pragma unroll
        for (int j = 0; j < WIDE; j++)
            stop.from[j] = from_stop[x + 16 * j];
        return stop;
    }

    __device__ void try_stop(const Stop &stop) {
#pragma unroll
        for (int i = 0; i < 8; i++)
#pragma unroll
            for (int j = 0; j < 4 * WIDE; j++) {
                Word<Length> &cell = best[i][j / 4].word[j % 4];
                cell = shorter(cell, stop.first(i), stop.second(j));
            }
    }

    /* Every minimum needs the same unit, which sets the pace. Half of the rows therefore add
     * elsewhere, and take one minimum for both stops. A greater share gains nothing. */
    __device__ void try_stops(const Stop &a, const Stop &b) {
#pragma unroll
        for (int i = 0; i < 8; i++)
#pragma unroll
            for (int j = 0; j < 4 * WIDE; j++) {
                Word<Length> &cell = best[i][j / 4].word[j % 4];
                if (i % 2)
                    cell = shorter(shorter(cell, a.first(i), a.second(j)), b.first(i), b.second(j));
                else
                    cell = least(cell, joined(a.first(i), a.second(j)),
                                 joined(b.first(i), b.second(j)));
            }
    }

    /* Writes its part of one column as first legs: a 16-bit length fills both halves of a word. */
    __device__ void put_column(Quad<Length> *column, int quad, int cell) const {
#pragma unroll
        for (int group = 0; group < 2; group++) {
            Quad<Length> legs;
#pragma unroll
            for (int i = 0; i < 4; i++) {
                legs.word[i] = best[4 * group + i][quad].word[cell * 4 / CELLS];
                if constexpr (sizeof(Length) == 2)
                    legs.word[i] = __byte_perm(legs.word[i], 0, cell % 2 ? 0x3232 : 0x1010);
            }
            column[y + 16 * group] = legs;
        }
    }

    static __device__ Quad<Length> *legs_of(const ApspBand &band, uint32_t round, uint32_t row) {
        return (Quad<Length> *)band.legs[round % 2] + row * APSP_SIDE * LEGS;
    }

    __device__ void put_legs(const ApspBand &band, uint32_t round, uint32_t row) const {
        Quad<Length> *legs = legs_of(band, round, row) + x * CELLS * LEGS;
#pragma unroll
        for (int j = 0; j < WIDE * CELLS; j++)
            put_column(legs + (j / CELLS * 16 * CELLS + j % CELLS) * LEGS, j / CELLS, j % CELLS);
    }
};

#define TILE_KERNEL __global__ __launch_bounds__(APSP_TUNED_BLOCK, Patch<Length>::BLOCKS) void

/* Lets the pivot's cells go through each of its vertices in turn. The threads that hold the stop's
 * row and column pass them to the others. False at a negative cycle. */
template <typename Length> __device__ bool try_own_stops(Patch<Length> &patch) {
    using P = Patch<Length>;
    __shared__ Quad<Length> to_stop[2][P::LEGS], from_stop[2][P::ROW];
#pragma unroll
    for (int half = 0; half < 2; half++)
#pragma unroll 1
        for (uint32_t quad = half * P::ROW / 2; quad < (half + 1) * P::ROW / 2; quad++)
#pragma unroll
            for (int cell = 0; cell < P::CELLS; cell++) {
                if (patch.y == (quad * P::CELLS + cell) / 4 % 16)
#pragma unroll
                    for (int j = 0; j < P::WIDE; j++)
                        from_stop[cell % 2][patch.x + 16 * j] = patch.best[4 * half + cell % 4][j];
                if (patch.x == quad % 16)
                    patch.put_column(to_stop[cell % 2], half % P::WIDE, cell);
                __syncthreads();
                if constexpr (sizeof(Length) > 2)
                    if (from_stop[cell % 2][quad].word[cell] < 0)
                        return false;
                patch.try_stop(patch.read_stop(to_stop[cell % 2], from_stop[cell % 2]));
            }
    return true;
}

/* Needs:   the pivot tile has been through the rounds before this one.
 * Threads: one block, which holds the whole tile in registers.
 * Leaves:  paths between the pivot's vertices may go through all of them. */
template <typename Length> TILE_KERNEL apsp_close(const __grid_constant__ ApspWork work) {
    uint32_t row = work.pivot - work.band.first;
    Patch<Length> patch(work.band, row, work.pivot);
    if (!try_own_stops(patch))
        *work.band.negative = 1;
    patch.store();
    patch.put_legs(work.band, work.pivot, row);
}

/* Starts to copy `ROWS` rows of `WIDTH` quads to shared memory, past the registers. */
template <int ROWS, int WIDTH, typename Item>
__device__ void fetch(Item (&to)[ROWS][WIDTH], const Item *from, uint32_t pitch) {
    uint32_t row = threadIdx.x / WIDTH, column = threadIdx.x % WIDTH;
#pragma unroll
    for (int i = 0; i < ROWS; i += APSP_TUNED_BLOCK / WIDTH)
#pragma unroll
        for (size_t part = 0; part < sizeof(Item) / sizeof(int4); part++)
            __pipeline_memcpy_async((int4 *)&to[row + i][column] + part,
                                    (const int4 *)&from[(row + i) * pitch + column] + part,
                                    sizeof(int4));
}

/* Needs:   for the pivot's own rows, apsp_close; for any others, the pivot's rows.
 * Threads: a block for each tile, which it holds in registers. The pivot's stops come through
 *          shared memory in batches, the next arriving while this one is tried.
 * Leaves:  the rows' paths may go through the pivot, and `legs` is ready for the next round. */
template <typename Length> TILE_KERNEL apsp_relax(const __grid_constant__ ApspWork work) {
    using P = Patch<Length>;
    constexpr int BATCH = 64 / sizeof(Length);
    __shared__ Quad<Length> to_stop[2][BATCH][P::LEGS], from_stop[2][BATCH][P::ROW];
    uint32_t row = apsp_work_row(&work, blockIdx.y), pitch = work.band.tiles * P::ROW;
    const Quad<Length> *first = P::legs_of(work.band, work.pivot, row);
    const Quad<Length> *second = (const Quad<Length> *)work.pivot_rows + blockIdx.x * P::ROW;
    auto fetch_batch = [&](uint32_t batch) {
        fetch(to_stop[batch % 2], first + batch * BATCH * P::LEGS, P::LEGS);
        fetch(from_stop[batch % 2], second + batch * BATCH * pitch, pitch);
        __pipeline_commit();
    };
    fetch_batch(0);
    P patch(work.band, row, blockIdx.x);
#pragma unroll 1
    for (uint32_t batch = 0; batch < APSP_SIDE / BATCH; batch++) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (batch + 1 < APSP_SIDE / BATCH)
            fetch_batch(batch + 1);
        auto stop = [&](int k) {
            return patch.read_stop(to_stop[batch % 2][k], from_stop[batch % 2][k]);
        };
        if constexpr (sizeof(Length) == 8)
#pragma unroll 1
            for (int k = 0; k < BATCH; k++)
                patch.try_stop(stop(k));
        else
#pragma unroll
            for (int k = 0; k < BATCH; k += 2)
                patch.try_stops(stop(k), stop(k + 1));
    }
    patch.store();
    if (blockIdx.x == work.pivot + 1)
        patch.put_legs(work.band, work.pivot + 1, row);
}

/* Needs:   nothing.
 * Threads: a block for each row of cells.
 * Leaves:  no path anywhere. */
template <typename Length> __global__ void apsp_blank(ApspBand band) {
    uint32_t pitch = band.tiles * Patch<Length>::ROW;
    Word<Length> none = apsp_infinity(8 * sizeof(Length)) * (sizeof(Length) == 2 ? 0x10001 : 1);
    for (uint32_t quad = threadIdx.x; quad < pitch; quad += blockDim.x)
        ((Quad<Length> *)band.cells)[(size_t)blockIdx.x * pitch + quad] = {none, none, none, none};
}

/* Needs:   apsp_blank is done, and no pair of vertices occurs twice.
 * Threads: one for each edge, and one for each vertex.
 * Leaves:  the lengths of the paths that have no stop. */
template <typename Length> __global__ void apsp_edges(ApspBand band, ApspEdges edges) {
    auto place = [&](uint32_t from, uint32_t to, int64_t weight) {
        if (apsp_band_holds(&band, from))
            ((Length *)band.cells)[apsp_cell(&band, from, to)] =
                min(weight, apsp_infinity(8 * sizeof(Length)));
    };
    uint32_t index = thread_index();
    if (index < band.n)
        place(index, index, 0);
    if (index < edges.count)
        place(edges.from[index], edges.to[index], edges.weight[index]);
    if (index < edges.count && !edges.directed)
        place(edges.to[index], edges.from[index], edges.weight[index]);
}

/* Needs:   apsp_edges is done.
 * Threads: a block for each tile of the first column.
 * Leaves:  `legs` is ready for the first round. */
template <typename Length> __global__ void apsp_first_legs(const __grid_constant__ ApspBand band) {
    Patch<Length>(band, blockIdx.x, 0).put_legs(band, 0, blockIdx.x);
}

/* Needs:   every round is done.
 * Threads: a warp for each vertex.
 * Leaves:  the figures of each row, so that the matrix need not leave the card. */
template <typename Length> __global__ void apsp_sum(ApspBand band) {
    struct alignas(16) Cells {
        Length at[16 / sizeof(Length)];
    };
    constexpr uint32_t CELLS = 16 / sizeof(Length);
    uint32_t index = thread_index() / 32, lane = threadIdx.x % 32;
    if (index >= apsp_band_vertices(&band))
        return;
    uint32_t vertex = band.first * band.tile + index, own = apsp_slot(&band, vertex);
    const Cells *row = (const Cells *)((Length *)band.cells + apsp_cell(&band, vertex, 0));
    ApspRowSum sum = {0, 0, 0, INT64_MIN};
#pragma unroll 2
    for (uint32_t at = lane; at < apsp_pitch(&band) / CELLS; at += 32) {
        Cells cells = row[at];
#pragma unroll
        for (uint32_t i = 0; i < CELLS; i++)
            if (cells.at[i] <= (Length)band.longest && at * CELLS + i != own) {
                int64_t length = cells.at[i];
                sum = {sum.count + 1, sum.low + (uint32_t)length, sum.high + (length >> 32),
                       max(sum.longest, length)};
            }
    }
    for (int step = 16; step; step /= 2) {
        auto other = [=](int64_t value) { return __shfl_xor_sync(~0U, value, step); };
        sum = {sum.count + other(sum.count), sum.low + other(sum.low), sum.high + other(sum.high),
               max(sum.longest, other(sum.longest))};
    }
    if (!lane)
        band.sums[index] = sum;
}

/* Calls `launch` with a length of the band's type. */
template <typename Launch> static void by_width(const ApspBand *band, Launch launch) {
    band->bits == 16   ? launch(uint16_t{})
    : band->bits == 32 ? launch(int32_t{})
                       : launch(int64_t{});
}

static void prepare(const ApspBand *band, const ApspEdges *edges, GpuStream *queue) {
    cudaStream_t stream = (cudaStream_t)queue;
    uint32_t rows = band->end - band->first;
    uint32_t blocks = shape_for(max(edges->count, (size_t)band->n)).grid.x;
    by_width(band, [&](auto length) {
        using Length = decltype(length);
        load_kernels(apsp_close<Length>, apsp_relax<Length>);
        apsp_blank<Length><<<rows * APSP_SIDE, SHAPE_BLOCK, 0, stream>>>(*band);
        apsp_edges<Length><<<blocks, SHAPE_BLOCK, 0, stream>>>(*band, *edges);
        apsp_first_legs<Length><<<rows, APSP_TUNED_BLOCK, 0, stream>>>(*band);
    });
}

template <bool closing> static void launch(Shape shape, const ApspWork *work, GpuStream *stream) {
    by_width(&work->band, [&](auto length) {
        auto kernel = closing ? apsp_close<decltype(length)> : apsp_relax<decltype(length)>;
        kernel<<<dimensions(shape.grid), dimensions(shape.block), 0, (cudaStream_t)stream>>>(*work);
    });
}

static void sum(const ApspBand *band, GpuStream *stream) {
    uint32_t blocks = shape_for((size_t)32 * apsp_band_vertices(band)).grid.x;
    by_width(band, [&](auto length) {
        apsp_sum<decltype(length)><<<blocks, SHAPE_BLOCK, 0, (cudaStream_t)stream>>>(*band);
    });
}

const ApspTunedKernels *apsp_tuned(void) {
    static const ApspTunedKernels kernels = {prepare, launch<true>, launch<false>, sum};
    return &kernels;
}
