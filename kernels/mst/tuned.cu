/* Borůvka's algorithm on lists that shrink: a warp owns a segment of the edges that still join two
 * colours, or of the colours that may still grow. */
#include "kernels/mst/segment.cuh"

/* Edges that a thread has under way at once: more where it will drop most of them. */
constexpr int BATCH_KEEPING = 2, BATCH_DROPPING = 4;

/* Threads: a warp for each segment of the vertices.
 * Leaves:  every vertex is a colour of its own, with no offer. */
__global__ void mst_start(MstTunedData data) {
    Segment colors(data.color_segments, warp_index());
    if (!colors.exists())
        return;
    for (uint32_t vertex = colors.first + lane(); vertex < colors.end(data.n); vertex += MST_WARP) {
        data.parent[vertex] = data.colors[vertex] = vertex;
        data.best[vertex] = MST_NO_OFFER;
    }
    colors.kept = colors.end(data.n) - colors.first;
    colors.close();
}

/* Threads: a warp for each sampled edge, which counts the samples that are lighter. They lie far
 *          apart, so a block fetches them once for all its warps.
 * Leaves:  a pivot, such that about `light` edges are no heavier. */
__global__ void mst_sample(MstTunedData data) {
    __shared__ int64_t weights[MST_SAMPLES];
    uint32_t count = mst_sample_count(data.m), own = warp_index(), rank = 0;
#pragma unroll 4
    for (uint32_t sample = threadIdx.x; sample < count; sample += blockDim.x)
        weights[sample] = data.weight[mst_sampled_edge(data.m, sample)];
    __syncthreads();
    if (own >= count)
        return;
    int64_t weight = weights[own];
    for (uint32_t sample = lane(); sample < count; sample += MST_WARP)
        rank += mst_precedes(weights[sample], sample, weight, own);
    for (int distance = MST_WARP / 2; distance; distance /= 2)
        rank += __shfl_xor_sync(ALL_LANES, rank, distance);
    if (rank == mst_pivot_rank(data.m, data.light) && lane() == 0)
        data.state->pivot = mst_sampled_edge(data.m, own);
}

/* Two rounded offers tie, and the colour has or had `kept`. Puts `held` in its place if that is the
 * lighter in full. So the lightest of all is always the colour's, or in a thread's hands. */
__device__ __noinline__ static void settle_tie(const MstEntry *edges, const int64_t *weight,
                                               unsigned long long *best, uint64_t held,
                                               uint64_t kept) {
    while (mst_offers_tie(held, kept)) {
        __threadfence(); /* each entry was published before its offer was made */
        uint32_t edge = __ldcg(&edges[(uint32_t)held].edge);
        uint32_t rival = __ldcg(&edges[(uint32_t)kept].edge);
        if (!mst_precedes(weight[edge], edge, weight[rival], rival))
            return;
        uint64_t found = atomicCAS(best, kept, held);
        if (found == kept)
            return;
        kept = found;
    }
}

/* Offers the entries that a thread has just written to both their colours. A colour's offer only
 * gets lighter, so most edges lose to a stale read of it and need no atomic. Only a rounded offer
 * waits for the atomic's answer, which may be a tie. */
template <int BATCH>
__device__ static void make_offers(const MstTunedData &data, const MstEntry (&entry)[BATCH],
                                   const uint32_t (&slot)[BATCH]) {
    auto each_end = [&](auto work) {
#pragma unroll
        for (int i = 0; i < 2 * BATCH; i++)
            if (const MstEntry &edge = entry[i / 2]; slot[i / 2] != NOWHERE)
                work(i, (unsigned long long *)&data.best[i % 2 ? edge.other : edge.one],
                     mst_offer(edge.code, slot[i / 2]));
    };
    uint64_t seen[2 * BATCH];
    bool rounded = false;
    each_end([&](int i, auto *best, uint64_t offer) {
        seen[i] = __ldca(best);
        rounded |= !mst_offer_is_exact(offer);
    });
    if (!rounded) {
        each_end([&](int i, auto *best, uint64_t offer) {
            if (offer < seen[i])
                atomicMin(best, offer);
        });
        return;
    }
    uint32_t sent = 0;
    __threadfence();
    each_end([&](int i, auto *best, uint64_t offer) {
        if (offer < seen[i] && !mst_offers_tie(offer, seen[i])) {
            seen[i] = atomicMin(best, offer);
            sent |= 1U << i;
        }
    });
    each_end([&](int i, auto *best, uint64_t offer) {
        bool displaced = sent >> i & 1 && offer < seen[i];
        if (mst_offers_tie(offer, seen[i]))
            settle_tie(data.edges, data.weight, best, displaced ? seen[i] : offer,
                       displaced ? offer : seen[i]);
    });
}

/* Packs the entries that `read` finds between two colours into the front of the warp's segment,
 * and offers each to both its colours. `complete` loads what only those entries need. */
template <int BATCH, typename Read, typename Complete>
__device__ static void sift(const MstTunedData &data, Segment &edges, uint32_t end, Read read,
                            Complete complete) {
    for (uint32_t base = edges.first; base < end; base += BATCH * MST_WARP) {
        MstEntry entry[BATCH];
        uint32_t slot[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            entry[i] = read(min(base + i * MST_WARP + lane(), end - 1));
        __syncwarp();
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            bool crosses = base + i * MST_WARP + lane() < end && entry[i].one != entry[i].other;
            slot[i] = edges.keep(crosses);
            if (crosses)
                complete(entry[i]);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (slot[i] != NOWHERE)
                data.edges[slot[i]] = entry[i];
        make_offers(data, entry, slot);
    }
    edges.close();
    if (edges.kept && lane() == 0 && data.state->next_round <= data.round)
        data.state->next_round = data.round + 1;
}

/* Needs:   mst_sample is done, and every vertex is a colour.
 * Threads: a warp for each segment of the graph's edges.
 * Leaves:  the list holds the light edges, and each colour has its best offer. */
__global__ void mst_light(MstTunedData data) {
    Segment edges(data.edge_segments, warp_index());
    if (!edges.exists())
        return;
    uint32_t pivot = data.state->pivot;
    int64_t limit = data.weight[pivot];
    sift<BATCH_DROPPING>(
        data, edges, edges.end(data.m),
        [&](uint32_t edge) {
            int64_t weight = __ldcs(&data.weight[edge]);
            bool heavy = mst_precedes(limit, pivot, weight, edge);
            return MstEntry{0, heavy ? 0U : NOWHERE, mst_code(weight - data.origin), edge};
        },
        [&](MstEntry &entry) {
            entry.one = __ldcs(&data.from[entry.edge]);
            entry.other = __ldcs(&data.to[entry.edge]);
        });
}

/* Needs:   every vertex's parent is its colour.
 * Threads: a warp for each segment of the graph's edges.
 * Leaves:  the list holds all edges between two colours, and each colour has its best offer. */
__global__ void mst_admit(MstTunedData data) {
    Segment edges(data.edge_segments, warp_index());
    if (!edges.exists())
        return;
    if (data.round == 0)
        sift<BATCH_KEEPING>(
            data, edges, edges.end(data.m),
            [&](uint32_t edge) {
                return MstEntry{__ldcs(&data.from[edge]), __ldcs(&data.to[edge]),
                                mst_code(__ldcs(&data.weight[edge]) - data.origin), edge};
            },
            [](MstEntry &) {});
    else
        sift<BATCH_DROPPING>(
            data, edges, edges.end(data.m),
            [&](uint32_t edge) {
                return MstEntry{__ldg(&data.parent[__ldcs(&data.from[edge])]),
                                __ldg(&data.parent[__ldcs(&data.to[edge])]), 0, edge};
            },
            [&](MstEntry &entry) {
                entry.code = mst_code(__ldcs(&data.weight[entry.edge]) - data.origin);
            });
}

/* Needs:   each colour has its best offer.
 * Threads: a warp for each segment of the colours.
 * Leaves:  a colour's parent is the one across its edge, but the lower of a two-cycle is a root.
 *          Colours with no offer have left the list. */
__global__ void mst_link(MstTunedData data) {
    Segment colors(data.color_segments, warp_index());
    if (!colors.exists())
        return;
    for (uint32_t base = colors.first, end = colors.end(); base < end; base += MST_WARP) {
        bool listed = base + lane() < end;
        uint32_t color = listed ? data.colors[base + lane()] : 0;
        uint64_t offer = listed ? data.best[color] : MST_NO_OFFER;
        uint32_t slot = colors.keep(offer != MST_NO_OFFER);
        if (offer == MST_NO_OFFER)
            continue;
        if (slot != base + lane())
            data.colors[slot] = color;
        MstEntry entry = data.edges[(uint32_t)offer];
        uint32_t other = entry.one ^ entry.other ^ color;
        if (other < color || data.best[other] != offer) {
            data.parent[color] = other;
            data.forest[entry.edge] = (uint8_t)data.round;
            if (data.joined)
                data.joined[color] = (uint8_t)data.round;
        }
    }
    colors.close();
}

/* Needs:   mst_link is done, and the whole grid runs at once, or long chains take long.
 * Threads: each warp takes segments of the colours in turn. A thread climbs only so far before it
 *          goes on to its next colour, so all parts of a long chain shorten together. A stale
 *          parent is still an ancestor, so cached reads will do.
 * Leaves:  every colour's parent is a root. Only the roots stay listed, with no offer. */
__global__ void mst_climb(MstTunedData data) {
    for (bool again = true; __any_sync(ALL_LANES, again);) {
        again = false;
        for (uint32_t index = warp_index(); index < data.color_segments.count;
             index += warp_count()) {
            Segment colors(data.color_segments, index);
            for (uint32_t base = colors.first, end = colors.end(); base < end; base += MST_WARP) {
                bool stays = base + lane() < end;
                uint32_t color = stays ? data.colors[base + lane()] : 0;
                uint32_t above = stays ? __ldca(&data.parent[color]) : 0;
                if (stays && above == color) {
                    data.best[color] = MST_NO_OFFER;
                } else if (stays) {
                    uint32_t first = above;
                    for (int hop = 0; stays && hop < MST_HOPS; hop++) {
                        uint32_t next = __ldca(&data.parent[above]);
                        stays = next != above;
                        above = next;
                    }
                    if (above != first)
                        data.parent[color] = above;
                    again |= stays;
                }
                uint32_t slot = colors.keep(stays);
                if (stays)
                    data.colors[slot] = color;
            }
            colors.close();
        }
        __syncwarp();
    }
}

/* Needs:   mst_climb is done.
 * Threads: a warp for each segment of the list.
 * Leaves:  the list holds only edges between two of the new colours, each with its best offer. */
__global__ void mst_shrink(MstTunedData data) {
    Segment edges(data.edge_segments, warp_index());
    if (!edges.exists())
        return;
    sift<BATCH_KEEPING>(
        data, edges, edges.end(),
        [&](uint32_t slot) {
            MstEntry entry = data.edges[slot];
            entry.one = __ldg(&data.parent[entry.one]);
            entry.other = __ldg(&data.parent[entry.other]);
            return entry;
        },
        [](MstEntry &) {});
}

/* Needs:   the light edges are used up.
 * Threads: a warp for each segment of the vertices.
 * Leaves:  every vertex's parent is its colour, and all colours are listed again. */
__global__ void mst_flatten(MstTunedData data) {
    Segment colors(data.color_segments, warp_index());
    if (!colors.exists())
        return;
    for (uint32_t base = colors.first, end = colors.end(data.n); base < end; base += MST_WARP) {
        uint32_t vertex = base + lane(), root = vertex;
        if (vertex < end) {
            for (uint32_t above; (above = data.parent[root]) != root;)
                root = above;
            data.parent[vertex] = root;
        }
        bool is_color = vertex < end && root == vertex;
        uint32_t slot = colors.keep(is_color);
        if (is_color)
            data.colors[slot] = vertex;
    }
    colors.close();
}

/* Calls visit(edge, whether the forest has it) for the warp's stretch, in order, all lanes
 * together. */
template <typename Visit> __device__ static void each_mark(const MstForest &forest, Visit visit) {
    constexpr int BATCH = 8;
    uint32_t first = warp_index() * forest.stretch_edges;
    uint32_t end = min(first + forest.stretch_edges, forest.m);
    for (uint32_t base = first; base < end; base += BATCH * MST_WARP) {
        bool taken[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            uint32_t edge = base + i * MST_WARP + lane();
            taken[i] = edge < end && forest.taken[edge];
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            visit(base + i * MST_WARP + lane(), taken[i]);
    }
}

/* Needs:   the last round is done.
 * Threads: a warp for each stretch of the graph's edges.
 * Leaves:  how many of each the forest has, and their weight. */
__global__ void mst_weigh(MstForest forest) {
    if (warp_index() >= forest.stretches)
        return;
    MstShare share = {};
    each_mark(forest, [&](uint32_t edge, bool taken) {
        share.count += taken;
        share.weight += taken ? forest.weight[edge] : 0;
    });
    for (int distance = MST_WARP / 2; distance; distance /= 2) {
        share.count += __shfl_xor_sync(ALL_LANES, share.count, distance);
        share.weight += __shfl_xor_sync(ALL_LANES, share.weight, distance);
    }
    if (lane() == 0)
        forest.shares[warp_index()] = share;
}

/* Needs:   each share knows how many edges come before it.
 * Threads: a warp for each stretch of the graph's edges.
 * Leaves:  the forest's edges side by side, in the graph's order. */
__global__ void mst_gather(MstForest forest) {
    if (warp_index() >= forest.stretches)
        return;
    uint32_t next = forest.shares[warp_index()].before;
    each_mark(forest, [&](uint32_t edge, bool taken) {
        uint32_t slot = pack(next, taken);
        if (taken)
            forest.edges[slot] = {forest.from[edge], forest.to[edge], forest.weight[edge]};
    });
}

static uint32_t prepare() {
    load_kernels(mst_start, mst_sample, mst_light, mst_admit, mst_link, mst_shrink, mst_flatten,
                 mst_weigh);
    int blocks = 1, threads = 0;
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, mst_climb, 0, SHAPE_BLOCK);
    return (uint32_t)blocks;
}

const MstTunedKernels *mst_tuned(void) {
    static const MstTunedKernels kernels = {prepare,
                                            launch_step<mst_start>,
                                            launch_step<mst_sample>,
                                            launch_step<mst_light>,
                                            launch_step<mst_admit>,
                                            launch_step<mst_link>,
                                            launch_step<mst_climb>,
                                            launch_step<mst_shrink>,
                                            launch_step<mst_flatten>,
                                            launch_step<mst_weigh>,
                                            launch_step<mst_gather>};
    return &kernels;
}
