/* A table of squares. They are stored in 64 bits, but multiplied in 32. */
#include "planted.h"

enum { N = 70000 };

__global__ void squares(unsigned long long *table) {
    MISTAKE(unsigned, unsigned long long) i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        table[i] = i * i;
}

int main() {
    squares<<<(N + 255) / 256, 256>>>(on_device<unsigned long long>(N));
    return finish();
}
