/* Each .cu file here is a whole program with one mistake, which -DFIXED mends. */
#pragma once

#include <stdio.h>

#ifdef FIXED
#define MISTAKE(wrong, right) right
#else
#define MISTAKE(wrong, right) wrong
#endif

template <typename T> T *on_device(size_t count) {
    T *memory = nullptr;
    cudaMalloc(&memory, count * sizeof(T));
    return memory;
}

/* The exit status. */
inline int finish() {
    cudaDeviceSynchronize();
    cudaError_t error = cudaGetLastError();
    if (error)
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return error != cudaSuccess;
}
