/* Tuned triangle counting. A hub's list is put in shared memory once, as a row of bits, and every
 * list that points to the hub is tried against it, up to 16 neighbours with one AND. */
#include "kernels/triangles/tuned.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "kernels/triangles/buckets.cuh"

typedef TrianglesTunedData Data;

constexpr uint32_t TURNS = TRIANGLES_WARP_EDGES / WARP;
constexpr uint32_t READERS = 4;           /* lanes that read one span, four words each */
constexpr uint32_t TEAM = 8;              /* lanes that share a long merge */
constexpr uint32_t CROWDED_HUBS = 8;      /* so busy that a warp often has several arcs into one */
constexpr uint32_t CACHED_ARCS = 1 << 22; /* whose words stay in the cache, in any order of tasks */
constexpr uint32_t TILE_BLOCKS = 4; /* to a multiprocessor, which leaves each thread 64 registers */
constexpr uint32_t LONG_MERGE = 96; /* entries in both lists */

/* Adds the warp's edges to the degrees of one of their ends. Lanes side by side that hold the same
 * vertex add once, and so does a warp that holds no other. */
__device__ static void count_ends(const Data &data, const uint32_t *ends, uint32_t start) {
    uint32_t vertices[TURNS], differences = 0, first = ends[start];
    for (uint32_t turn = 0, edge = start + lane(); turn < TURNS; turn++, edge += WARP) {
        vertices[turn] = edge < data.m ? __ldcs(&ends[edge]) : ALL;
        differences |= vertices[turn] ^ first;
    }
    if (!__any_sync(ALL, differences)) {
        if (!lane())
            atomicAdd(&data.degree[first], TRIANGLES_WARP_EDGES);
        return;
    }
    for (uint32_t vertex : vertices) {
        bool opens = __shfl_up_sync(ALL, vertex, 1) != vertex || !lane();
        uint32_t later = __ballot_sync(ALL, opens) >> lane() >> 1;
        if (opens && vertex != ALL)
            atomicAdd(&data.degree[vertex], later ? __ffs(later) : WARP - lane());
    }
}

/* Needs:   no loops, no repeated edges, and `degree` all 0.
 * Threads: a warp for every 256 edges.
 * Leaves:  each vertex's number of neighbours. */
__global__ void tuned_degree(Data data) {
    uint32_t start = thread_index() / WARP * TRIANGLES_WARP_EDGES;
    if (start >= data.m)
        return;
    count_ends(data, data.from, start);
    count_ends(data, data.to, start);
}

/* Needs:   the degrees.
 * Threads: one for each vertex.
 * Leaves:  an 8-bit key to sort it by, and the figure that says whether ranks would pay. */
__global__ void tuned_classify(Data data) {
    uint32_t vertex = thread_index(), degree = vertex < data.n ? data.degree[vertex] : 0;
    if (vertex < data.n)
        data.order[vertex] = order_make(degree, vertex);
    __shared__ uint64_t of_warps[SHAPE_BLOCK / WARP];
    uint64_t crowding = sum_of(crowding_of(degree), WARP);
    if (!lane())
        of_warps[threadIdx.x / WARP] = crowding;
    __syncthreads();
    if (threadIdx.x)
        return;
    for (uint32_t warp = 1; warp < SHAPE_BLOCK / WARP; warp++)
        crowding += of_warps[warp];
    tuned_add(&data.tally->crowding, crowding);
}

/* Needs:   the vertices in order, the busiest first.
 * Threads: one for each place in that order.
 * Leaves:  each vertex's place, which is its rank, and an empty bucket as large as its degree. */
__global__ void tuned_rank(Data data) {
    __shared__ uint32_t start;
    uint32_t rank = thread_index(), all;
    uint32_t vertex = rank < data.n ? order_vertex(data.order[rank]) : 0;
    uint32_t before = sum_before(rank < data.n ? data.degree[vertex] : 0, all);
    if (!threadIdx.x)
        start = atomicAdd(&data.tally->buckets, all);
    __syncthreads();
    if (rank >= data.n)
        return;
    data.rank[vertex] = rank;
    data.bucket_begins[rank] = data.bucket_ends[rank] = start + before;
}

/* Needs:   the ranks.
 * Threads: a warp for every 256 edges, in each row of the grid. A row takes the edges into its
 *          share of the vertices, so that the buckets that it fills stay in the cache.
 * Leaves:  each edge as an arc that points to the lower rank, in the bucket of the higher. */
__global__ void tuned_orient(Data data) {
    uint32_t start = thread_index() / WARP * TRIANGLES_WARP_EDGES + lane();
    uint32_t share = data.n / gridDim.y + 1, low = blockIdx.y * share;
    uint32_t from[TURNS], to[TURNS], same[TURNS], places[TURNS];
    if (start - lane() >= data.m || data.from[start - lane()] >= low + share)
        return;
    for (uint32_t turn = 0, edge = start; turn < TURNS; turn++, edge += WARP)
        to[turn] = edge < data.m ? __ldcs(&data.to[edge]) : ALL;
    for (uint32_t turn = 0, edge = start; turn < TURNS; turn++, edge += WARP) {
        bool taken = to[turn] - low < share;
        from[turn] = taken ? __ldcs(&data.from[edge]) : ALL;
        to[turn] = taken ? __ldg(&data.rank[to[turn]]) : ALL;
    }
    for (uint32_t &end : from)
        end = end != ALL ? __ldg(&data.rank[end]) : ALL;
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        uint32_t run = run_of(from[turn], from[turn] > to[turn]);
        same[turn] = from[turn] > to[turn] ? run : 1U << lane();
        places[turn] = 0;
        if (to[turn] != ALL && !(same[turn] & lanes_below()))
            places[turn] =
                atomicAdd(&data.bucket_ends[max(from[turn], to[turn])], __popc(same[turn]));
    }
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        uint32_t first = __shfl_sync(ALL, places[turn], __ffs(same[turn]) - 1);
        if (to[turn] == ALL)
            continue;
        data.buckets[first + __popc(same[turn] & lanes_below())] = min(from[turn], to[turn]);
        if (data.arcs)
            data.arcs[start + turn * WARP] = ranked_arc(from[turn], to[turn], data.bits);
    }
}

/* Needs:   the buckets.
 * Threads: as in tuned_pack, which sorts for itself. Only a run that is watched has this launch.
 * Leaves:  the arcs, sorted by (tail, head). */
__global__ void __launch_bounds__(SHAPE_BLOCK, TILE_BLOCKS) tuned_sort(Data data) {
    __shared__ Tile tile;
    sort_buckets(data, tile, [&](const Piece &piece) {
        for_places(piece.count, [&](uint32_t k, uint32_t i) {
            data.arcs[piece.arc + piece.skipped + i] =
                ranked_arc(piece.rank + piece.lists[k], tile.heads[i], data.bits);
        });
    });
}

/* Needs:   `lists` all 0.
 * Threads: one for each rank; without ranks, one for each edge, which looks at its neighbours.
 * Leaves:  where each tail's list begins and ends. */
__global__ void tuned_lists(Data data) {
    uint32_t i = thread_index();
    if (!data.ranked && i < data.m)
        bound_list(&data, i);
    else if (data.ranked && i < data.n && data.firsts[i] < data.firsts[i + 1])
        data.lists[i] = {data.firsts[i], data.firsts[i + 1]};
}

/* Needs:   the lists.
 * Threads: one for each hub.
 * Leaves:  room for a span for each arc into the hub, and a task for every 1024 of them. */
__global__ void tuned_plan(Data data) {
    uint32_t hub = thread_index();
    if (hub >= data.hubs)
        return;
    uint32_t arcs = arcs_into(&data, hub);
    uint32_t tasks = tasks_for(span_length(data.lists[hub]), arcs);
    *next_span(&data, hub) = atomicAdd(&data.tally->spans, arcs);
    write_tasks(&data, hub, atomicAdd(&data.tally->tasks, tasks), tasks, arcs);
}

/* A place among a hub's spans, or nothing for ALL. Lanes with one crowded hub share an atomic. */
__device__ static uint32_t take_place(const Data &data, uint32_t hub) {
    uint32_t same = __match_any_sync(ALL, min(hub, CROWDED_HUBS)), first = 0;
    same = hub < CROWDED_HUBS ? same : 1U << lane();
    if (hub != ALL && !(same & lanes_below()))
        first = atomicAdd(next_span(&data, hub), __popc(same));
    return __shfl_sync(ALL, first, __ffs(same) - 1) + __popc(same & lanes_below());
}

/* Queues the arcs at this thread's places whose bits are set, with one atomic for the warp. */
__device__ static void queue_merges(const Data &data, const Piece &piece, uint32_t places) {
    uint32_t item = __shfl_sync(ALL, sum_of(__popc(places), WARP), 0);
    if (!item)
        return;
    item = __shfl_sync(ALL, lane() ? 0 : atomicAdd(&data.tally->merges, item), 0);
    for_places(ALL, [&](uint32_t k, uint32_t i) {
        uint32_t queued = __ballot_sync(ALL, places >> k & 1);
        if (places >> k & 1)
            *queued_merge(&data, item + __popc(queued & lanes_below())) = {
                piece.rank + piece.lists[k], piece.arc + piece.skipped + i};
        item += __popc(queued);
    });
}

/* Packs a piece whose first list has so many words already, and returns how many it added. */
__device__ static uint32_t pack_piece(const Data &data, Tile &tile, const Piece &piece,
                                      uint32_t words) {
    for_places(piece.count, [&](uint32_t k, uint32_t i) {
        tile.bins[i] = i == tile.firsts[piece.lists[k]] ||
                       (tile.heads[i] ^ tile.heads[i - 1]) >= TRIANGLES_WORD_RANKS;
    });
    add_up_bins(tile);
    uint32_t merges = 0;
    for_places((piece.count + WARP - 1) / WARP * WARP, [&](uint32_t k, uint32_t i) {
        uint32_t tail = piece.rank + piece.lists[k], first = tile.firsts[piece.lists[k]];
        uint32_t head = i < piece.count ? tile.heads[i] : ALL;
        uint32_t begin = words_begin(&data, tail, piece.arc + first);
        uint32_t offset = begin + words - tile.bins[first], end = offset + tile.bins[i];
        bool hub = head < data.hubs;
        if (hub)
            atomicOr(&data.words[offset + tile.bins[i + 1] - 1], word_make(head));
        if (head != ALL && tail >= data.hubs)
            data.heads[piece.arc + piece.skipped + i] = head;
        /* Nothing stands before the first of a list, so it closes no triangle. */
        merges |= (head != ALL && !hub && end > begin) << k;
        uint32_t place = take_place(data, hub && end > begin ? head : ALL);
        if (hub && end > begin) {
            ((uint2 *)data.spans)[place] = {begin, end};
            if (data.span_tails)
                data.span_tails[place] = tail;
        }
    });
    queue_merges(data, piece, merges);
    return tile.bins[piece.count];
}

/* Needs:   the buckets, the plan, and `words` all 0.
 * Threads: a block for every 1856 arcs and ranks, which sorts the lists that begin among them.
 *          Some blocks sort while others wait for their atomics, which hides most of the sorting.
 * Leaves:  each list's hubs as words; with each hub, the span of words before it in every list
 *          that holds it; and the arcs into other vertices in a queue. */
__global__ void __launch_bounds__(SHAPE_BLOCK, TILE_BLOCKS) tuned_pack(Data data) {
    __shared__ Tile tile;
    uint32_t words = 0;
    sort_buckets(data, tile, [&](const Piece &piece) {
        words = piece.skipped ? words : 0;
        words += pack_piece(data, tile, piece, words);
    });
}

/* Millions of atomics on one number would take longer than the counting. */
__device__ static uint64_t *my_sum(const Data &data) {
    return &data.sums[blockIdx.x % TRIANGLES_SUMS * TRIANGLES_SUMS_APART];
}

/* A block's shared memory: with EACH, a counter for each third corner of a rank below `near`; and
 * then the hub's row of bits. */
struct Row {
    uint32_t near, *thirds;
    uint32_t address; /* of the bits, in shared memory */
};

/* All the hubs if there is room for them in 48 KiB, and else the busiest. */
HOST_DEVICE uint32_t near_ranks(const Data &data) {
    return data.hubs <= 11264 ? (data.hubs + 3) / 4 * 4 : 4092;
}

/* In units of 16 bytes, with an empty group after the hub's own. */
HOST_DEVICE uint32_t row_size(uint32_t hub) {
    return (hub + TRIANGLES_WORD_RANKS) / 128 + 1;
}

/* The row's bits for a word's group. A dot product with (0, 2) finds them in one instruction. */
__device__ static uint32_t marks_for(Row row, uint32_t word) {
    return *(const uint16_t *)__cvta_shared_to_generic(__dp2a_lo(word, 2U << 8, row.address));
}

/* How many ranks of two words are marked. Each is the third corner of a triangle. */
template <bool EACH>
__device__ static uint32_t try_words(const Data &data, Row row, uint32_t one, uint32_t other) {
    constexpr uint32_t LOW_HALVES = 0x5410;
    uint32_t both = __byte_perm(one, other, LOW_HALVES) &
                    __byte_perm(marks_for(row, one), marks_for(row, other), LOW_HALVES);
    /* Each lane starts at a bit of its own, or in full lists they would all meet in one bank. */
    for (uint32_t left = __funnelshift_r(both, both, lane()); EACH && left; left &= left - 1) {
        uint32_t bit = (__ffs(left) - 1 + lane()) % WARP,
                 word = bit < TRIANGLES_WORD_RANKS ? one : other;
        uint32_t rank = word_group(word) * TRIANGLES_WORD_RANKS + bit % TRIANGLES_WORD_RANKS;
        if (rank < row.near)
            atomicAdd(&row.thirds[rank], 1);
        else
            tuned_credit(&data, rank, 1);
    }
    return __popc(both);
}

/* A span is read to the end of its last four words, which is harmless: those past it are 0, or
 * hold ranks from the hub's on. Any beyond the row are tried against its last, empty group. */
template <bool EACH>
__device__ static uint32_t try_four(const Data &data, Row row, uint32_t hub, uint4 four) {
    uint32_t beyond = word_make(hub + TRIANGLES_WORD_RANKS);
    return try_words<EACH>(data, row, four.x, min(four.y, beyond)) +
           try_words<EACH>(data, row, min(four.z, beyond), min(four.w, beyond));
}

/* This lane's share of a span, with two loads under way. */
template <bool EACH>
__device__ static uint32_t try_span(const Data &data, Row row, uint32_t hub, uint2 span) {
    const uint4 *fours = (const uint4 *)data.words;
    uint32_t found = 0, end = (span.y + 3) / 4;
#pragma unroll 1
    for (uint32_t i = span.x / 4 + lane() % READERS; i < end; i += 2 * READERS) {
        bool more = i + READERS < end;
        uint4 four = __ldg(fours + i), next;
        if (more)
            next = __ldg(fours + i + READERS);
        found += try_four<EACH>(data, row, hub, four);
        if (more)
            found += try_four<EACH>(data, row, hub, next);
    }
    return found;
}

__device__ static Row load_row(const Data &data, uint32_t hub, uint32_t near) {
    extern __shared__ uint4 shared[];
    uint16_t *marks = (uint16_t *)(shared + near / 4);
    TrianglesSpan list = data.lists[hub];
    const uint32_t *words = data.words + words_begin(&data, hub, list.begin);
    for (uint32_t i = threadIdx.x; i < near / 4 + row_size(hub); i += blockDim.x)
        shared[i] = {};
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < span_length(list); i += blockDim.x)
        if (uint32_t word = words[i])
            marks[word_group(word)] = (uint16_t)word;
    __syncthreads();
    /* After a shuffle, the compiler keeps the address, and does not work it out in every step. */
    return {near, (uint32_t *)shared,
            __shfl_sync(ALL, (uint32_t)__cvta_generic_to_shared(marks), 0)};
}

/* Needs:   the words, the spans and the tasks.
 * Threads: a block for each task, in which every 4 lanes take a span at a time.
 * Leaves:  the triangles whose middle corner is a hub added to the sums. */
template <bool EACH> __global__ void tuned_hubs(Data data) {
    if (blockIdx.x >= span_length(data.part))
        return;
    TrianglesTask task = data.tasks[data.part.begin + blockIdx.x];
    uint32_t end = task_end(&data, task);
    const uint2 *spans = (const uint2 *)data.spans;
    uint32_t found = 0, teams = blockDim.x / READERS, at = task.begin + threadIdx.x / READERS;
    uint2 next = at < end ? __ldcs(&spans[at]) : uint2{};
    Row row = load_row(data, task_hub(task), EACH ? near_ranks(data) : 0);
    for (; at - lane() / READERS < end; at += teams) {
        uint2 span = next;
        next = at + teams < end ? __ldcs(&spans[at + teams]) : uint2{};
        uint32_t here = try_span<EACH>(data, row, task_hub(task), span);
        found += here;
        if (EACH && (here = sum_of(here, READERS)) && lane() % READERS == 0)
            tuned_credit(&data, data.span_tails[at], here);
    }
    found = sum_of(found, WARP);
    if (!lane()) {
        tuned_add(my_sum(data), found);
        credit_middle(&data, task_hub(task), found);
    }
    if (!EACH)
        return;
    __syncthreads();
    for (uint32_t rank = threadIdx.x; rank < min(task_hub(task), row.near); rank += blockDim.x)
        tuned_credit(&data, rank, row.thirds[rank]);
}

/* How many of two ranks a list holds, which must not be empty. Both searches go side by side, with
 * no branch that depends on the list. Each rank found is credited as a third corner. */
template <bool EACH>
__device__ static uint32_t find_two(const Data &data, TrianglesSpan list, uint2 wanted) {
    uint2 at = {list.begin, list.begin};
#pragma unroll 1
    for (uint32_t left = span_length(list); left > 1; left -= left / 2) {
        uint2 middle = {at.x + left / 2, at.y + left / 2};
        at.x = merged_head(&data, middle.x) <= wanted.x ? middle.x : at.x;
        at.y = merged_head(&data, middle.y) <= wanted.y ? middle.y : at.y;
    }
    bool one = merged_head(&data, at.x) == wanted.x, other = merged_head(&data, at.y) == wanted.y;
    if (EACH) {
        tuned_credit(&data, wanted.x, one);
        tuned_credit(&data, wanted.y, other);
    }
    return one + other;
}

__device__ static TrianglesSpan span_of_teammate(TrianglesSpan mine, uint32_t mate) {
    return {__shfl_sync(ALL, mine.begin, mate, TEAM), __shfl_sync(ALL, mine.end, mate, TEAM)};
}

/* merge_lists for a whole warp. A team takes its lanes' pairs in turn: it reads the shorter list
 * side by side, and looks each entry up in the longer. The counts go to the lanes whose pairs
 * they are only if corners are credited. */
template <bool EACH> __device__ static uint32_t search_lists(const Data &data, TrianglesPair pair) {
    bool swap = span_length(pair.one) > span_length(pair.other);
    uint32_t mine = 0;
#pragma unroll 1
    for (uint32_t mate = 0; mate < TEAM; mate++) {
        TrianglesSpan shorter = span_of_teammate(swap ? pair.other : pair.one, mate);
        TrianglesSpan longer = span_of_teammate(swap ? pair.one : pair.other, mate);
        uint32_t found = 0;
#pragma unroll 1
        for (uint32_t i = shorter.begin + lane() % TEAM; i < shorter.end; i += 2 * TEAM) {
            uint32_t second = i + TEAM < shorter.end ? merged_head(&data, i + TEAM) : ALL;
            found += find_two<EACH>(data, longer, {merged_head(&data, i), second});
        }
        if (EACH) {
            found = __shfl_sync(ALL, sum_of(found, TEAM), 0, TEAM);
            found = lane() % TEAM == mate ? found : 0;
        }
        mine += found;
    }
    return mine;
}

/* Needs:   the lists, and the queue of arcs into vertices that are no hubs.
 * Threads: one for each of those arcs, which merges the lists of its tail and its head. A warp
 *          with a long merge works in teams of 8 lanes instead.
 * Leaves:  the rest of the triangles added to the sums. */
template <bool EACH> __global__ void tuned_merge(Data data) {
    if (!EACH) /* so that the compiler drops all crediting */
        data.vertex_triangles = data.middle_triangles = nullptr;
    uint32_t item = data.part.begin + thread_index();
    TrianglesPair pair = item < data.part.end ? pair_to_merge(&data, item) : TrianglesPair{};
    bool slow = __any_sync(ALL, span_length(pair.one) + span_length(pair.other) > LONG_MERGE);
    uint32_t found = slow ? search_lists<EACH>(data, pair) : merge_lists(&data, pair);
    credit_pair(&data, pair, found);
    found = sum_of(found, WARP);
    if (!lane())
        tuned_add(my_sum(data), found);
}

/* Needs:   the sums.
 * Threads: one warp.
 * Leaves:  the number of triangles. */
__global__ void tuned_total(Data data) {
    uint64_t total = sum_of(data.sums[threadIdx.x * TRIANGLES_SUMS_APART], TRIANGLES_SUMS);
    if (!threadIdx.x)
        *data.total = total;
}

/* Launches the part in slices. A block takes `items` of its tasks or merges. */
static void launch_part(void (*kernel)(Data), Shape shape, size_t bytes, const Data *data,
                        uint32_t items, double steps) {
    in_slices(shape.grid.x, steps, [&](uint32_t first, uint32_t blocks) {
        Data slice = *data;
        slice.part.begin += first * items;
        kernel<<<blocks, shape.block.x, bytes>>>(slice);
    });
}

static void sort_arcs(Shape shape, const Data *data) {
    launch_part(tuned_sort, shape, 0, data, 1, tile_steps(data->m));
}

static void pack(Shape shape, const Data *data) {
    launch_part(tuned_pack, shape, 0, data, 1, tile_steps(data->m));
}

static uint64_t *sort(uint64_t *keys, uint64_t *spare, uint32_t count, int low, int high,
                      void *workspace, size_t workspace_bytes) {
    cub::DoubleBuffer<uint64_t> both(keys, spare);
    cub::DeviceRadixSort::SortKeys(workspace, workspace_bytes, both, count, low, high);
    return both.Current();
}

static void hubs(Shape shape, const Data *data) {
    Data sorted = *data;
    uint64_t *tasks = (uint64_t *)data->tasks;
    if (data->m > CACHED_ARCS)
        sorted.tasks = (TrianglesTask *)sort(tasks, tasks + max_tasks(data), data->part.end, 56, 64,
                                             data->workspace, data->workspace_bytes);
    bool each = data->vertex_triangles;
    size_t bytes = ((each ? near_ranks(*data) / 4 : 0) + row_size(data->hubs)) * sizeof(uint4);
    launch_part(each ? tuned_hubs<true> : tuned_hubs<false>, shape, bytes, &sorted, 1,
                task_steps(data->m, data->hubs, each));
}

/* Edges are merged without ranks only if that takes a few hundred steps each, on average. */
static void merge(Shape shape, const Data *data) {
    Data own = *data;
    own.heads = data->ranked ? data->heads : (uint32_t *)data->to;
    launch_part(data->vertex_triangles ? tuned_merge<true> : tuned_merge<false>, shape, 0, &own,
                shape.block.x,
                data->ranked ? merge_steps(data->m, data->hubs) : SHAPE_BLOCK * 256.0);
}

struct BucketSize {
    const uint32_t *begins, *ends;
    __device__ uint32_t operator()(uint32_t rank) const {
        return ends[rank] - begins[rank];
    }
};

/* Writes `firsts`. Without room, it only says how much it needs. */
static size_t add_up_buckets(const Data *data) {
    size_t bytes = data->workspace_bytes;
    auto sizes = thrust::make_transform_iterator(
        thrust::counting_iterator<uint32_t>(0), BucketSize{data->bucket_begins, data->bucket_ends});
    cub::DeviceScan::InclusiveSum(data->workspace, bytes, sizes,
                                  data->firsts ? data->firsts + 1 : nullptr, data->n);
    return bytes;
}

static void orient(Shape shape, const Data *data) {
    launch_step<tuned_orient>(shape, data);
    add_up_buckets(data);
}

static size_t prepare(const Data *sizes) {
    load_kernels(tuned_degree, tuned_classify, tuned_rank, tuned_orient, tuned_sort, tuned_lists,
                 tuned_plan, tuned_pack, tuned_hubs<false>, tuned_hubs<true>, tuned_merge<false>,
                 tuned_merge<true>, tuned_total);
    size_t bytes = 0;
    cub::DoubleBuffer<uint64_t> none;
    cub::DeviceRadixSort::SortKeys(nullptr, bytes, none, max(sizes->n, max_tasks(sizes)), 0,
                                   TRIANGLES_CLASS_BITS);
    return max(bytes, add_up_buckets(sizes));
}

const TrianglesTunedKernels *triangles_tuned(void) {
    static const TrianglesTunedKernels kernels = {prepare,
                                                  "cub::DeviceRadixSort",
                                                  sort,
                                                  launch_step<tuned_degree>,
                                                  launch_step<tuned_classify>,
                                                  launch_step<tuned_rank>,
                                                  orient,
                                                  sort_arcs,
                                                  launch_step<tuned_lists>,
                                                  launch_step<tuned_plan>,
                                                  pack,
                                                  hubs,
                                                  merge,
                                                  launch_step<tuned_total>};
    return &kernels;
}
