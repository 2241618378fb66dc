/* The network of kernels/othello/network.h for the 32 boards of a warp, with the same results.
 *
 * An embedding is one line of the cache. A thread that read its own would touch that line eight
 * times, so eight threads read it together, 16 bytes each, and take their boards in turn. */
#pragma once

#include "kernels/othello/network.h"

enum { WARP_THREADS = 32, EMBEDDING_READERS = 8 };

/* A board's place in shared memory: first for its features, and then for its clipped lanes. */
union NetworkRow {
    uint16_t features[4][NETWORK_FEATURES];
    int16_t inputs[NETWORK_LANES + 1];
    uint4 words[5];
};

static __device__ __forceinline__ uint32_t even_bytes(uint32_t word) {
    return word & 0x00ff00ff;
}

static __device__ __forceinline__ uint32_t odd_bytes(uint32_t word) {
    return __byte_perm(word, 0, 0x4341);
}

static __device__ __forceinline__ uint32_t lanes_clipped(uint32_t sums, const int16_t *start) {
    uint32_t lanes = __vadd2(sums, *(const uint32_t *)start);
    return __vmaxs2(__vmins2(lanes, LANE_ONE * 0x10001), 0);
}

/* Threads: eight for a row; each adds up half the lanes of one corner.
 * Leaves:  the row has its inputs in place of its features. */
static __device__ __forceinline__ void network_embed_row(const Network *network,
                                                         const NetworkHead *head, NetworkRow *row) {
    int corner = threadIdx.x / 2 % 4, half = threadIdx.x % 2;
    NetworkRow own;
    UNROLLED
    for (int i = 0; i < 5; i++)
        own.words[i] = row->words[i];
    __syncwarp();
    uint32_t all[4] = {0}, odd[4] = {0};
    UNROLLED
    for (int i = 0; i < NETWORK_FEATURES; i++) {
        uint32_t bytes[4] = {0};
        UNROLLED
        for (int from = 0; from < 4; from++) {
            const uint4 *first = (const uint4 *)network->embeddings[0][(corner - from) & 3] + half;
            uint4 read = __ldg(first + own.features[from][i] * EMBEDDING_READERS);
            bytes[0] += read.x, bytes[1] += read.y, bytes[2] += read.z, bytes[3] += read.w;
        }
        UNROLLED
        for (int word = 0; word < 4; word++)
            all[word] += bytes[word], odd[word] += odd_bytes(bytes[word]);
    }
    uint32_t inputs[4];
    UNROLLED
    for (int word = 0; word < 4; word++) {
        const int16_t *start = head->start + 8 * half + 2 * word;
        uint32_t two = lanes_clipped(all[word] - (odd[word] << 8), start) |
                       lanes_clipped(odd[word], start + NETWORK_LANES / 2) << 8;
        two += __shfl_xor_sync(0xffffffff, two, 2);
        uint32_t others = __shfl_xor_sync(0xffffffff, two, 4);
        inputs[word] =
            corner ? odd_bytes(two) + odd_bytes(others) : even_bytes(two) + even_bytes(others);
        inputs[word] *= INPUT_ONE / LANE_ONE;
    }
    if (corner < 2)
        row->words[2 * corner + half] = make_uint4(inputs[0], inputs[1], inputs[2], inputs[3]);
}

/* network_refine. The whole warp must call it, with WARP_THREADS rows of its own. */
static __device__ __forceinline__ int network_refine_together(const Network *network, Board board,
                                                              Bits moves, int patterns,
                                                              NetworkRow *rows) {
    int lane = threadIdx.x % WARP_THREADS, head = network_head(network, board) - network->heads;
    NetworkRow own;
    network_features(&network->shapes, board, moves, own.features);
    UNROLLED
    for (int i = 0; i < 5; i++)
        rows[lane].words[i] = own.words[i];
    __syncwarp();
#pragma unroll 1
    for (int row = lane / EMBEDDING_READERS; row < WARP_THREADS;
         row += WARP_THREADS / EMBEDDING_READERS)
        network_embed_row(network, network->heads + __shfl_sync(0xffffffff, head, row), rows + row);
    __syncwarp();
    UNROLLED
    for (int i = 0; i < 4; i++)
        own.words[i] = rows[lane].words[i];
    return network_conclude(network->heads + head, own.inputs, patterns);
}
