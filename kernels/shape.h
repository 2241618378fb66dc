/* The grid and block of a launch. A driver hands the same shape to the kernel and to the trace. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* For a rule that a kernel and its twin share. */
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ static inline
#else
#define HOST_DEVICE static inline
#endif

typedef struct {
    uint32_t x, y, z;
} Extent;

/* All zero for a call to a library, which picks its own. */
typedef struct {
    Extent grid, block;
} Shape;

enum { SHAPE_BLOCK = 256 };

/* One thread for each of `count` items: item i is thread i % 256 of block i / 256. */
static inline Shape shape_for(size_t count) {
    uint32_t blocks = (uint32_t)((count + SHAPE_BLOCK - 1) / SHAPE_BLOCK);
    Shape shape = {{blocks ? blocks : 1, 1, 1}, {SHAPE_BLOCK, 1, 1}};
    return shape;
}

#ifdef __CUDACC__
static inline dim3 dimensions(Extent extent) {
    return dim3(extent.x, extent.y, extent.z);
}

__device__ static inline uint32_t thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}
#endif
