// Each loop starts with a plain load that its atomicCAS confirms. Nothing confirms the last load.
#include "case.h"

__device__ void add_double(double *sum, double term) {
    auto *word = (unsigned long long *)sum;
    unsigned long long seen = *word, expected;
    do {
        expected = seen;
        seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(seen) + term));
    } while (seen != expected);
}

__device__ void raise_float(float *most, float value) {
    int seen = *(int *)most;
    while (__int_as_float(seen) < value) seen = atomicCAS((int *)most, seen, __float_as_int(value));
}

__device__ void multiply(int *product, int factor) {
    for (bool done = false; !done;) {
        int seen = *(volatile int *)product;
        done = atomicCAS(product, seen, seen * factor % 1009) == seen; // here
    }
}

__global__ void combine(double *sums, float *most, int *product, int *seen) {
    __shared__ float block_most;
    if (!threadIdx.x) block_most = 0;
    __syncthreads();
    add_double(&sums[threadIdx.x % 2], threadIdx.x);
    raise_float(&block_most, threadIdx.x ^ 40);
    multiply(product, threadIdx.x + 1);
    __syncthreads();
    raise_float(most + 1, block_most + blockIdx.x);
#if !FIXED
    seen[blockIdx.x * 64 + threadIdx.x] = *product; // here
#endif
}

int main() {
    int *product = upload(std::vector<int>(1, 1));
    combine<<<2, 64>>>(upload(std::vector<double>(2)), upload(std::vector<float>(2)), product,
                       upload(std::vector<int>(128)));
    print_sum(product, 1);
}
