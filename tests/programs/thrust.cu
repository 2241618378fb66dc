/* A Thrust program for the tests to record. It is built with a default stream for each thread. */
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>

int main() {
    thrust::device_vector<int> values(1000);
    thrust::sequence(values.begin(), values.end(), 1);
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    printf("%d\n", (int)values.back());
}
