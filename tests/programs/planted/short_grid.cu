/* Blurs an image along its rows and then its columns. The last grid is rounded down. */
#include <warpwalk.h>

#include "planted.h"

enum { N = 50, TILE = 16 };

__global__ void paint(float *image) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < N && y < N)
        image[y * N + x] = (x - 18) * (x - 18) + (y - 30) * (y - 30) < 200 ? 100 : x + y;
}

__global__ void blur(const float *in, float *out, int dx, int dy) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < N && y < N)
        out[y * N + x] = (in[max(y - dy, 0) * N + max(x - dx, 0)] + in[y * N + x] +
                          in[min(y + dy, N - 1) * N + min(x + dx, N - 1)]) *
                         (1.0f / 3);
}

int main() {
    float *image = on_device<float>(N * N), *half = on_device<float>(N * N);
    float *soft = on_device<float>(N * N);
    warpwalk_buffer("image", image, WARPWALK_F32, N, N);
    warpwalk_buffer("half", half, WARPWALK_F32, N, N);
    warpwalk_buffer("soft", soft, WARPWALK_F32, N, N);
    int tiles = (N + TILE - 1) / TILE;
    dim3 block(TILE, TILE);
    paint<<<dim3(tiles, tiles), block>>>(image);
    blur<<<dim3(tiles, tiles), block>>>(image, half, 1, 0);
    blur<<<dim3(tiles, MISTAKE(N / TILE, tiles)), block>>>(half, soft, 0, 1);
    return finish();
}
