/* Two histograms in one set of bins, which is not cleared for the second. */
#include "planted.h"

enum { BINS = 64 };

__global__ void histogram(unsigned *bins, int lowest, int span) {
    atomicAdd(&bins[lowest + threadIdx.x % span], 1);
}

int main() {
    unsigned *bins = on_device<unsigned>(BINS);
    cudaMemset(bins, 0, BINS * sizeof(unsigned));
    histogram<<<4, 256>>>(bins, 20, 10);
    if (MISTAKE(false, true))
        cudaMemset(bins, 0, BINS * sizeof(unsigned));
    histogram<<<4, 256>>>(bins, 0, BINS);
    return finish();
}
