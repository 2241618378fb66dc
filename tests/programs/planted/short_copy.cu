/* Adds a vector from the host to one on the device. The copy counts elements, not bytes. */
#include "planted.h"

enum { N = 1000 };

__global__ void fill(float *sums) {
    sums[threadIdx.x] = 1;
}

__global__ void add(float *sums, const float *terms) {
    sums[threadIdx.x] += terms[threadIdx.x];
}

int main() {
    float host[N], *sums = on_device<float>(N), *terms = on_device<float>(N);
    for (int i = 0; i < N; i++)
        host[i] = i * 0.5f;
    fill<<<1, N>>>(sums);
    cudaMemcpy(terms, host, MISTAKE(N, sizeof host), cudaMemcpyHostToDevice);
    add<<<1, N>>>(sums, terms);
    return finish();
}
