/* Sums of three neighbours, through shared memory. Blocks do not load their neighbours' edges. */
#include "planted.h"

enum { BLOCK = 128, N = 8 * BLOCK };

__global__ void ramp(int *values) {
    values[threadIdx.x] = threadIdx.x + 1;
}

__global__ void stencil(const int *in, int *out) {
    __shared__ int tile[BLOCK + 2];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[t + 1] = in[i];
    if (t == 0)
        tile[0] = MISTAKE(0, i > 0 ? in[i - 1] : 0);
    if (t == BLOCK - 1)
        tile[BLOCK + 1] = MISTAKE(0, i < N - 1 ? in[i + 1] : 0);
    __syncthreads();
    out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}

int main() {
    int *in = on_device<int>(N), *out = on_device<int>(N);
    ramp<<<1, N>>>(in);
    stencil<<<N / BLOCK, BLOCK>>>(in, out);
    return finish();
}
