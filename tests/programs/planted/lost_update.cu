/* Totals by class. The third is added up with a load and a store, so threads overwrite each other.
 */
#include "planted.h"

enum { N = 1 << 20, BLOCK = 256 };

__global__ void scatter(unsigned *values) {
    unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    values[i] = i * 2654435761u >> 20;
}

__global__ void total(const unsigned *values, unsigned *totals) {
    unsigned value = values[blockIdx.x * BLOCK + threadIdx.x];
    if (value % 3 < 2)
        atomicAdd(&totals[value % 3], value);
    else
        MISTAKE(totals[2] += value, atomicAdd(&totals[2], value));
}

int main() {
    unsigned *values = on_device<unsigned>(N), *totals = on_device<unsigned>(3);
    cudaMemset(totals, 0, 3 * sizeof(unsigned));
    scatter<<<N / BLOCK, BLOCK>>>(values);
    total<<<N / BLOCK, BLOCK>>>(values, totals);
    return finish();
}
