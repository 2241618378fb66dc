/* Compiles one of our own .cu files once more: for the executor, or with a --bug, or both, as
 * kernels/plain.mk says. Its kernels get a namespace, and VARIANT_ENTRY returns their table. */
#include <type_traits>

#ifndef __NVCC__
/* What those files ask of CUDA beyond what the executor has. */
typedef CUstream_st *cudaStream_t;
enum { cudaFuncAttributeMaxDynamicSharedMemorySize };
struct cudaFuncAttributes {};
static inline void cudaFuncSetAttribute(...) {}
static inline void cudaFuncGetAttributes(...) {}
static inline void cudaOccupancyMaxPotentialBlockSize(...) {}
extern "C" inline double gpu_launch_steps(void) {
    return INFINITY;
}

#define __pipeline_memcpy_async(to, from, bytes) (*(to) = *(from))
#define __pipeline_commit()
#define __pipeline_wait_prior(count)
#define __viaddmin_s32(first, second, best) min((int)((first) + (second)), (int)(best))
__device__ static inline unsigned __viaddmin_u16x2(unsigned first, unsigned second, unsigned best) {
    return min((first + second) & 0xffff, best & 0xffff) |
           min(((first >> 16) + (second >> 16)) & 0xffff, best >> 16) << 16;
}
#define __vimin3_s32(a, b, c) min(min(a, b), c)
#define __vimin3_u16x2(a, b, c) __viaddmin_u16x2(a, 0, __viaddmin_u16x2(b, 0, c))
#endif

#include VARIANT_HEADER

namespace VARIANT {
#include VARIANT_SOURCE
}

extern "C" __attribute__((visibility("default"))) const void *VARIANT_ENTRY(void) {
    return VARIANT::VARIANT_TABLE();
}
