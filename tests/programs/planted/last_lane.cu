/* Running sums within each warp. A bound that is off by one leaves out the last lane. */
#include "planted.h"

enum { N = 1024 };

__global__ void count(int *values) {
    values[threadIdx.x] = threadIdx.x % 7 + 1;
}

__global__ void warp_scan(int *values) {
    int lane = threadIdx.x % 32, sum = values[threadIdx.x];
    for (int distance = 1; distance < 32; distance *= 2) {
        int below = __shfl_up_sync(~0u, sum, distance);
        if (lane >= distance && lane < MISTAKE(31, 32))
            sum += below;
    }
    values[threadIdx.x] = sum;
}

int main() {
    int *values = on_device<int>(N);
    count<<<1, N>>>(values);
    warp_scan<<<1, N>>>(values);
    return finish();
}
