/* Brightens the chosen tiles of a picture, four times. The mask of 36 tiles has only 32 bits. */
#include <stdint.h>
#include <warpwalk.h>

#include "planted.h"

enum { TILE = 16, TILES = 6, N = TILE * TILES };

__global__ void brighten(int *picture, uint64_t chosen) {
    if (chosen >> (blockIdx.y * TILES + blockIdx.x) & 1)
        picture[(blockIdx.y * TILE + threadIdx.y) * N + blockIdx.x * TILE + threadIdx.x] += 10;
}

int main() {
    int *picture = on_device<int>(N * N);
    warpwalk_buffer("picture", picture, WARPWALK_I32, N, N);
    cudaMemset(picture, 0, N * N * sizeof(int));
    for (int tile = 1; tile < TILES * TILES; tile += 11) {
        MISTAKE(uint32_t, uint64_t) chosen = 1 | 1ull << tile;
        brighten<<<dim3(TILES, TILES), dim3(TILE, TILE)>>>(picture, chosen);
    }
    return finish();
}
