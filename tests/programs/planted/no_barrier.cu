/* Sums an array by halving in shared memory. Warps do not wait for each other between halvings. */
#include "planted.h"

enum { N = 1 << 21, BLOCK = 1024 };

__global__ void scatter(unsigned *values) {
    unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    values[i] = i * 2654435761u >> 20;
}

__global__ void reduce(const unsigned *values, unsigned *sum) {
    __shared__ volatile unsigned partial[BLOCK];
    partial[threadIdx.x] = values[blockIdx.x * BLOCK + threadIdx.x];
    __syncthreads();
    for (unsigned half = BLOCK / 2; half; half /= 2) {
        if (threadIdx.x < half)
            partial[threadIdx.x] = partial[threadIdx.x] + partial[threadIdx.x + half];
        MISTAKE(__syncwarp(), __syncthreads());
    }
    if (threadIdx.x == 0)
        atomicAdd(sum, partial[0]);
}

int main() {
    unsigned *values = on_device<unsigned>(N), *sum = on_device<unsigned>(1);
    cudaMemset(sum, 0, sizeof(unsigned));
    scatter<<<N / BLOCK, BLOCK>>>(values);
    reduce<<<N / BLOCK, BLOCK>>>(values, sum);
    return finish();
}
