/* The functions of the CUDA driver and of CUPTI. They are looked up when CUDA starts, so that the
 * library loads on a machine that has neither. */
#pragma once

#include <cuda.h>
#include <cupti.h>
#include <stdbool.h>

// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxPopCurrent) X(cuCtxPushCurrent)                    \
    X(cuCtxSynchronize) X(cuDeviceGetName) X(cuEventCreate) X(cuEventElapsedTime)                  \
    X(cuEventRecord) X(cuFuncGetParamInfo) X(cuFuncLoad) X(cuGetErrorName) X(cuGetErrorString)     \
    X(cuKernelGetFunction) X(cuKernelGetParamInfo) X(cuMemGetAddressRange) X(cuMemHostAlloc)       \
    X(cuMemcpyDtoHAsync) X(cuMemsetD8Async) X(cuPointerGetAttributes) X(cuStreamCreate)            \
    X(cuStreamGetId) X(cuStreamIsCapturing) X(cuStreamSynchronize) X(cuLaunchKernel)              \
    X(cuModuleGetFunction) X(cuModuleLoadData)
#define CUPTI_FUNCTIONS(X)                                                                         \
    X(cuptiEnableCallback) X(cuptiGetCallbackName) X(cuptiGetResultString) X(cuptiSubscribe)
// clang-format on

#define MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    DRIVER_FUNCTIONS(MEMBER)
    CUPTI_FUNCTIONS(MEMBER)
} Driver;
#undef MEMBER

extern Driver driver;

/* False, with a note that says why, if one is missing. */
bool driver_load(void);
/* "CUDA_ERROR_ILLEGAL_ADDRESS: an illegal memory access was encountered" */
void driver_describe(CUresult result, char *text, size_t size);
