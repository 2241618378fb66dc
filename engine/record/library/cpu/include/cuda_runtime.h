/* The host's side of CUDA's runtime, for a .cu file that runs on the CPU. Work is done as it is
 * asked for, so a stream or an event is always complete. */
#pragma once
#pragma GCC system_header

#include <limits.h>
#include <stdint.h>
#include <warpwalk_device.h>
#include <warpwalk_runtime.h>

/* Programs test for these to learn that the runtime has been included. */
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000
#define CUDA_VERSION CUDART_VERSION
#define CUDART_CB
#define CUDARTAPI

/* Errors. */

inline cudaError_t cudaGetLastError() {
    return warpwalk_last_error(true);
}
inline cudaError_t cudaPeekAtLastError() {
    return warpwalk_last_error(false);
}
inline const char *cudaGetErrorName(cudaError_t error) {
    return warpwalk_error_text(error, true);
}
inline const char *cudaGetErrorString(cudaError_t error) {
    return warpwalk_error_text(error, false);
}

namespace __warpwalk {

template <class Place, class Value> cudaError_t give(Place *place, const Value &value) {
    if (place)
        *place = (Place)value;
    return warpwalk_result(place ? cudaSuccess : cudaErrorInvalidValue);
}

inline cudaError_t accept() {
    return warpwalk_result(cudaSuccess);
}

} // namespace __warpwalk

/* The device. */

enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess,
};

/* A member of cudaDeviceProp, its value, and its attribute's name and number. */
#define WARPWALK_PROPERTIES(X)                                                                     \
    X(int, maxThreadsPerBlock, WARPWALK_BLOCK_THREADS, MaxThreadsPerBlock, 1)                      \
    X(size_t, sharedMemPerBlock, WARPWALK_SHARED, MaxSharedMemoryPerBlock, 8)                      \
    X(size_t, totalConstMem, 65536, TotalConstantMemory, 9)                                        \
    X(int, warpSize, 32, WarpSize, 10)                                                             \
    X(size_t, memPitch, INT_MAX, MaxPitch, 11)                                                     \
    X(int, regsPerBlock, 65536, MaxRegistersPerBlock, 12)                                          \
    X(int, clockRate, 1000000, ClockRate, 13)                                                      \
    X(size_t, textureAlignment, WARPWALK_ALIGNMENT, TextureAlignment, 14)                          \
    X(int, deviceOverlap, 1, GpuOverlap, 15)                                                       \
    X(int, multiProcessorCount, 4, MultiProcessorCount, 16)                                        \
    X(int, kernelExecTimeoutEnabled, 0, KernelExecTimeout, 17)                                     \
    X(int, integrated, 0, Integrated, 18)                                                          \
    X(int, canMapHostMemory, 1, CanMapHostMemory, 19)                                              \
    X(int, computeMode, cudaComputeModeDefault, ComputeMode, 20)                                   \
    X(int, concurrentKernels, 1, ConcurrentKernels, 31)                                            \
    X(int, ECCEnabled, 0, EccEnabled, 32)                                                          \
    X(int, pciBusID, 0, PciBusId, 33)                                                              \
    X(int, pciDeviceID, 0, PciDeviceId, 34)                                                        \
    X(int, tccDriver, 0, TccDriver, 35)                                                            \
    X(int, memoryClockRate, 1000000, MemoryClockRate, 36)                                          \
    X(int, memoryBusWidth, 64, GlobalMemoryBusWidth, 37)                                           \
    X(int, l2CacheSize, 4 << 20, L2CacheSize, 38)                                                  \
    X(int, maxThreadsPerMultiProcessor, 2048, MaxThreadsPerMultiProcessor, 39)                     \
    X(int, asyncEngineCount, 2, AsyncEngineCount, 40)                                              \
    X(int, unifiedAddressing, 1, UnifiedAddressing, 41)                                            \
    X(int, pciDomainID, 0, PciDomainId, 50)                                                        \
    X(size_t, texturePitchAlignment, 32, TexturePitchAlignment, 51)                                \
    X(int, major, __CUDA_ARCH__ / 100, ComputeCapabilityMajor, 75)                                 \
    X(int, minor, __CUDA_ARCH__ / 10 % 10, ComputeCapabilityMinor, 76)                             \
    X(int, streamPrioritiesSupported, 0, StreamPrioritiesSupported, 78)                            \
    X(int, globalL1CacheSupported, 1, GlobalL1CacheSupported, 79)                                  \
    X(int, localL1CacheSupported, 1, LocalL1CacheSupported, 80)                                    \
    X(size_t, sharedMemPerMultiprocessor, 228 << 10, MaxSharedMemoryPerMultiprocessor, 81)         \
    X(int, regsPerMultiprocessor, 65536, MaxRegistersPerMultiprocessor, 82)                        \
    X(int, managedMemory, 1, ManagedMemory, 83)                                                    \
    X(int, isMultiGpuBoard, 0, IsMultiGpuBoard, 84)                                                \
    X(int, pageableMemoryAccess, 0, PageableMemoryAccess, 88)                                      \
    X(int, concurrentManagedAccess, 1, ConcurrentManagedAccess, 89)                                \
    X(int, computePreemptionSupported, 0, ComputePreemptionSupported, 90)                          \
    X(int, cooperativeLaunch, 0, CooperativeLaunch, 95)                                            \
    X(size_t, sharedMemPerBlockOptin, WARPWALK_MAX_SHARED, MaxSharedMemoryPerBlockOptin, 97)       \
    X(int, maxBlocksPerMultiProcessor, 32, MaxBlocksPerMultiprocessor, 106)                        \
    X(int, memoryPoolsSupported, 1, MemoryPoolsSupported, 115)
#define WARPWALK_EXTENTS(X)                                                                        \
    X(int, maxThreadsDim[0], WARPWALK_BLOCK_THREADS, MaxBlockDimX, 2)                              \
    X(int, maxThreadsDim[1], WARPWALK_BLOCK_THREADS, MaxBlockDimY, 3)                              \
    X(int, maxThreadsDim[2], WARPWALK_BLOCK_Z, MaxBlockDimZ, 4)                                    \
    X(int, maxGridSize[0], WARPWALK_GRID_X, MaxGridDimX, 5)                                        \
    X(int, maxGridSize[1], WARPWALK_GRID_YZ, MaxGridDimY, 6)                                       \
    X(int, maxGridSize[2], WARPWALK_GRID_YZ, MaxGridDimZ, 7)
#define WARPWALK_MEMBER(Type, member, value, name, number) Type member;
#define WARPWALK_ASSIGN(Type, member, value, name, number) properties->member = value;
#define WARPWALK_NUMBER(Type, member, value, name, number) cudaDevAttr##name = number,
#define WARPWALK_ANSWER(Type, member, value, name, number)                                         \
    if (attribute == number)                                                                       \
        return __warpwalk::give(answer, value);

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    int maxThreadsDim[3], maxGridSize[3];
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3]; /* all 0 */
    int maxTexture1DLayered[2], maxTexture2DLayered[3];
    WARPWALK_PROPERTIES(WARPWALK_MEMBER)
};

enum cudaDeviceAttr { WARPWALK_PROPERTIES(WARPWALK_NUMBER) WARPWALK_EXTENTS(WARPWALK_NUMBER) };

inline cudaError_t cudaSetDevice(int device) {
    return warpwalk_result(device ? cudaErrorInvalidDevice : cudaSuccess);
}
inline cudaError_t cudaGetDevice(int *device) {
    return __warpwalk::give(device, 0);
}
inline cudaError_t cudaGetDeviceCount(int *count) {
    return __warpwalk::give(count, 1);
}
inline cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *) {
    return cudaGetDevice(device);
}
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    size_t available;
    if (device || !properties)
        return warpwalk_result(device ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    *properties = {"CPU"};
    warpwalk_memory_sizes(&available, &properties->totalGlobalMem);
    WARPWALK_PROPERTIES(WARPWALK_ASSIGN)
    WARPWALK_EXTENTS(WARPWALK_ASSIGN)
    return cudaSuccess;
}
inline cudaError_t cudaDeviceGetAttribute(int *answer, cudaDeviceAttr attribute, int device) {
    if (device)
        return cudaSetDevice(device);
    WARPWALK_PROPERTIES(WARPWALK_ANSWER)
    WARPWALK_EXTENTS(WARPWALK_ANSWER)
    return warpwalk_result(cudaErrorInvalidValue);
}
inline cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    return device || peer ? cudaSetDevice(1) : __warpwalk::give(can, 0);
}
inline cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) {
    return warpwalk_result(cudaErrorInvalidDevice);
}
inline cudaError_t cudaDeviceDisablePeerAccess(int) {
    return warpwalk_result(cudaErrorInvalidDevice);
}
inline cudaError_t cudaDriverGetVersion(int *version) {
    return __warpwalk::give(version, CUDART_VERSION);
}
inline cudaError_t cudaRuntimeGetVersion(int *version) {
    return cudaDriverGetVersion(version);
}
inline cudaError_t cudaDeviceSynchronize() {
    return warpwalk_synchronize();
}
inline cudaError_t cudaThreadSynchronize() {
    return warpwalk_synchronize();
}
inline cudaError_t cudaDeviceReset() {
    return warpwalk_reset();
}
inline cudaError_t cudaThreadExit() {
    return warpwalk_reset();
}

/* Hints and settings, which change no result. */

enum {
    cudaDeviceScheduleAuto = 0,
    cudaDeviceScheduleSpin = 1,
    cudaDeviceScheduleYield = 2,
    cudaDeviceScheduleBlockingSync = 4,
    cudaDeviceBlockingSync = 4,
    cudaDeviceMapHost = 8,
    cudaCpuDeviceId = -1,
};
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual,
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte,
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy,
};
enum cudaMemLocationType {
    cudaMemLocationTypeInvalid,
    cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost,
};
struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
};

#define WARPWALK_HINT(name, ...)                                                                   \
    inline cudaError_t name(__VA_ARGS__) {                                                         \
        return __warpwalk::accept();                                                               \
    }
WARPWALK_HINT(cudaSetDeviceFlags, unsigned)
WARPWALK_HINT(cudaDeviceSetCacheConfig, cudaFuncCache)
WARPWALK_HINT(cudaDeviceSetSharedMemConfig, cudaSharedMemConfig)
WARPWALK_HINT(cudaProfilerStart)
WARPWALK_HINT(cudaProfilerStop)
WARPWALK_HINT(cudaMemPrefetchAsync, const void *, size_t, int, cudaStream_t = 0)
WARPWALK_HINT(cudaMemPrefetchAsync, const void *, size_t, cudaMemLocation, unsigned,
              cudaStream_t = 0)
WARPWALK_HINT(cudaMemAdvise, const void *, size_t, cudaMemoryAdvise, int)
WARPWALK_HINT(cudaMemAdvise, const void *, size_t, cudaMemoryAdvise, cudaMemLocation)
WARPWALK_HINT(cudaStreamAttachMemAsync, cudaStream_t, void *, size_t = 0, unsigned = 0)

template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *, cudaFuncCache) {
    return __warpwalk::accept();
}
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *cache) {
    return __warpwalk::give(cache, cudaFuncCachePreferNone);
}
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
    return __warpwalk::give(banks, cudaSharedMemBankSizeFourByte);
}

namespace __warpwalk {
inline size_t limits[] = {1024, 1 << 20, 8 << 20};
}
inline cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return __warpwalk::give(&__warpwalk::limits[limit], value);
}
inline cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    return __warpwalk::give(value, __warpwalk::limits[limit]);
}

/* Getting memory, and giving it back. */

enum {
    cudaHostAllocDefault = 0,
    cudaHostAllocPortable = 1,
    cudaHostAllocMapped = 2,
    cudaHostAllocWriteCombined = 4,
    cudaHostRegisterDefault = 0,
    cudaHostRegisterPortable = 1,
    cudaHostRegisterMapped = 2,
    cudaMemAttachGlobal = 1,
    cudaMemAttachHost = 2,
    cudaMemAttachSingle = 4,
};
struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};
struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
};

inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    return {x, y, z};
}
inline cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width, size_t height) {
    return {start, pitch, width, height};
}

template <class T> cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    return warpwalk_allocate((void **)pointer, 1, bytes, cudaMemoryTypeDevice);
}
template <class T> cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t) {
    return cudaMalloc(pointer, bytes);
}
template <class T> cudaError_t cudaMallocManaged(T **pointer, size_t bytes, unsigned = 1) {
    return warpwalk_allocate((void **)pointer, 1, bytes, cudaMemoryTypeManaged);
}
template <class T> cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned = 0) {
    return warpwalk_allocate((void **)pointer, 1, bytes, cudaMemoryTypeHost);
}
template <class T> cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned) {
    return cudaMallocHost(pointer, bytes);
}
template <class T>
cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + WARPWALK_ALIGNMENT - 1) / WARPWALK_ALIGNMENT * WARPWALK_ALIGNMENT;
    return warpwalk_allocate((void **)pointer, height, *pitch, cudaMemoryTypeDevice);
}
inline cudaError_t cudaMalloc3D(cudaPitchedPtr *box, cudaExtent extent) {
    *box = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&box->ptr, &box->pitch, extent.width, extent.height * extent.depth);
}
inline cudaError_t cudaFree(void *pointer) {
    return warpwalk_free(pointer, false, false, 0);
}
inline cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    return warpwalk_free(pointer, false, true, stream);
}
inline cudaError_t cudaFreeHost(void *pointer) {
    return warpwalk_free(pointer, true, false, 0);
}
inline cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned) {
    return warpwalk_register(pointer, bytes);
}
inline cudaError_t cudaHostUnregister(void *pointer) {
    return warpwalk_unregister(pointer);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned) {
    return __warpwalk::give(warpwalk_memory_type(on_host) ? on_device : nullptr, on_host);
}
inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *answer, const void *pointer) {
    cudaMemoryType type = warpwalk_memory_type(pointer);
    return __warpwalk::give(
        answer, cudaPointerAttributes{type, type ? 0 : -2, type ? (void *)pointer : nullptr,
                                      type == cudaMemoryTypeDevice ? nullptr : (void *)pointer});
}
inline cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    warpwalk_memory_sizes(available, total);
    return __warpwalk::accept();
}

/* Copies and memsets. A box whose pitch is 0 is one stretch of bytes. */

struct cudaMemcpy3DParms {
    struct cudaArray *srcArray;
    cudaPos srcPos;
    cudaPitchedPtr srcPtr;
    struct cudaArray *dstArray;
    cudaPos dstPos;
    cudaPitchedPtr dstPtr;
    cudaExtent extent;
    cudaMemcpyKind kind;
};

namespace __warpwalk {

struct Queue {
    bool async;
    cudaStream_t stream;
};

inline WarpwalkBox box_at(cudaPitchedPtr box, cudaPos at) {
    return {(char *)box.ptr + (at.z * box.ysize + at.y) * box.pitch + at.x, box.pitch,
            box.pitch * box.ysize};
}

inline cudaError_t copy_box(WarpwalkBox to, WarpwalkBox from, cudaExtent size,
                            cudaMemcpyKind direction, Queue queue) {
    WarpwalkTransfer transfer = {to,        from,  size.width, size.height, size.depth,
                                 direction, false, 0,          queue.async, queue.stream};
    return warpwalk_transfer(&transfer);
}

inline cudaError_t set_box(WarpwalkBox to, int value, cudaExtent size, Queue queue) {
    WarpwalkTransfer transfer = {
        to,   {},    size.width,  size.height, size.depth, cudaMemcpyDefault,
        true, value, queue.async, queue.stream};
    return warpwalk_transfer(&transfer);
}

inline cudaError_t copy_symbol(const void *symbol, const void *other, size_t bytes, size_t offset,
                               cudaMemcpyKind direction, bool to_symbol, Queue queue) {
    size_t size;
    if (cudaError_t error = warpwalk_symbol_size(symbol, &size))
        return error;
    if (offset > size || bytes > size - offset)
        return warpwalk_result(cudaErrorInvalidValue);
    if (direction == cudaMemcpyHostToHost ||
        direction == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return warpwalk_result(cudaErrorInvalidMemcpyDirection);
    WarpwalkBox own = {(const char *)symbol + offset}, far = {other};
    return copy_box(to_symbol ? own : far, to_symbol ? far : own, {bytes, 1, 1}, direction, queue);
}

/* A symbol is the variable itself, or else its address as a `const void *`. */
template <class T> const void *symbol_address(const T &symbol) {
    return (const void *)__builtin_addressof(symbol);
}
inline const void *symbol_address(const void *const &symbol) {
    return warpwalk_memory_type(&symbol) ? &symbol : symbol;
}

} // namespace __warpwalk

/* Each call has a twin that ends in Async, and takes a stream as well. */
#define WARPWALK_LIST(...) __VA_ARGS__
#define WARPWALK_TWINS(Result, name, parameters, ...)                                              \
    Result name parameters {                                                                       \
        __warpwalk::Queue queue = {};                                                              \
        return __warpwalk::__VA_ARGS__;                                                            \
    }                                                                                              \
    Result name##Async(WARPWALK_LIST parameters, cudaStream_t stream = 0) {                        \
        __warpwalk::Queue queue = {true, stream};                                                  \
        return __warpwalk::__VA_ARGS__;                                                            \
    }

// clang-format off
WARPWALK_TWINS(inline cudaError_t, cudaMemcpy,
    (void *to, const void *from, size_t bytes, cudaMemcpyKind direction),
    copy_box({to}, {from}, {bytes, 1, 1}, direction, queue))
WARPWALK_TWINS(inline cudaError_t, cudaMemcpy2D,
    (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
     cudaMemcpyKind direction),
    copy_box({to, to_pitch}, {from, from_pitch}, {width, height, 1}, direction, queue))
WARPWALK_TWINS(inline cudaError_t, cudaMemcpy3D,
    (const cudaMemcpy3DParms *copy),
    copy_box(__warpwalk::box_at(copy->dstPtr, copy->dstPos),
             __warpwalk::box_at(copy->srcPtr, copy->srcPos), copy->extent, copy->kind, queue))
WARPWALK_TWINS(template <class T> cudaError_t, cudaMemcpyToSymbol,
    (const T &symbol, const void *from, size_t bytes, size_t offset = 0,
     cudaMemcpyKind direction = cudaMemcpyHostToDevice),
    copy_symbol(__warpwalk::symbol_address(symbol), from, bytes, offset, direction, true, queue))
WARPWALK_TWINS(template <class T> cudaError_t, cudaMemcpyFromSymbol,
    (void *to, const T &symbol, size_t bytes, size_t offset = 0,
     cudaMemcpyKind direction = cudaMemcpyDeviceToHost),
    copy_symbol(__warpwalk::symbol_address(symbol), to, bytes, offset, direction, false, queue))
WARPWALK_TWINS(inline cudaError_t, cudaMemset,
    (void *to, int value, size_t bytes),
    set_box({to}, value, {bytes, 1, 1}, queue))
WARPWALK_TWINS(inline cudaError_t, cudaMemset2D,
    (void *to, size_t pitch, int value, size_t width, size_t height),
    set_box({to, pitch}, value, {width, height, 1}, queue))
WARPWALK_TWINS(inline cudaError_t, cudaMemset3D,
    (cudaPitchedPtr to, int value, cudaExtent extent),
    set_box(__warpwalk::box_at(to, {}), value, extent, queue))
// clang-format on

template <class T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
    return warpwalk_symbol_size(__warpwalk::symbol_address(symbol), bytes);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
    size_t bytes;
    cudaError_t error = cudaGetSymbolSize(&bytes, symbol);
    return error ? error : __warpwalk::give(pointer, __warpwalk::symbol_address(symbol));
}

/* Streams and events. */

typedef void (*cudaHostFn_t)(void *data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *data);

#define WARPWALK_CALL(name, parameters, call)                                                      \
    inline cudaError_t name parameters {                                                           \
        return warpwalk_##call;                                                                    \
    }

// clang-format off
WARPWALK_CALL(cudaStreamCreate, (cudaStream_t *stream), stream_create(stream, 0))
WARPWALK_CALL(cudaStreamCreateWithFlags, (cudaStream_t *stream, unsigned flags),
    stream_create(stream, flags))
WARPWALK_CALL(cudaStreamCreateWithPriority, (cudaStream_t *stream, unsigned flags, int),
    stream_create(stream, flags))
WARPWALK_CALL(cudaStreamDestroy, (cudaStream_t stream), stream_destroy(stream))
WARPWALK_CALL(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags),
    stream_flags(stream, flags))
WARPWALK_CALL(cudaStreamSynchronize, (cudaStream_t stream), stream_synchronize(stream))
WARPWALK_CALL(cudaStreamQuery, (cudaStream_t stream), stream_synchronize(stream))
WARPWALK_CALL(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned = 0),
    stream_wait(stream, event))
WARPWALK_CALL(cudaEventCreate, (cudaEvent_t *event, unsigned flags = 0), event_create(event, flags))
WARPWALK_CALL(cudaEventCreateWithFlags, (cudaEvent_t *event, unsigned flags),
    event_create(event, flags))
WARPWALK_CALL(cudaEventDestroy, (cudaEvent_t event), event_destroy(event))
WARPWALK_CALL(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream = 0),
    event_record(event, stream))
WARPWALK_CALL(cudaEventSynchronize, (cudaEvent_t event), event_synchronize(event))
WARPWALK_CALL(cudaEventQuery, (cudaEvent_t event), event_synchronize(event))
WARPWALK_CALL(cudaEventElapsedTime, (float *milliseconds, cudaEvent_t start, cudaEvent_t end),
    event_elapsed(milliseconds, start, end))
// clang-format on

inline cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = 0;
    return __warpwalk::accept();
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    unsigned flags;
    cudaError_t error = cudaStreamGetFlags(stream, &flags);
    if (!error)
        function(data);
    return error;
}
inline cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function,
                                         void *data, unsigned flags) {
    cudaError_t error = cudaStreamGetFlags(stream, &flags);
    if (!error)
        function(stream, cudaSuccess, data);
    return error;
}

/* Kernels. Occupancy counts threads and dynamic shared memory, since there are no registers. */

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout,
};
enum { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 };
enum { cudaSharedmemCarveoutMaxShared = 100 };

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute, int value) {
    return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
               ? warpwalk_allow_shared((const void *)kernel, value)
               : __warpwalk::accept();
}
template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = 0) {
    cudaError_t before = cudaGetLastError();
    __warpwalk::launch_by_address((const void *)kernel, grid, block, arguments, shared_bytes,
                                  stream);
    cudaError_t error = cudaPeekAtLastError();
    if (!error)
        warpwalk_result(before);
    return error;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel, int threads,
                                                          size_t shared_bytes) {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    if (threads <= 0)
        return warpwalk_result(cudaErrorInvalidValue);
    int count = threads > card.maxThreadsPerBlock
                    ? 0
                    : card.maxThreadsPerMultiProcessor / ((threads + 31) / 32 * 32);
    while (count > card.maxBlocksPerMultiProcessor ||
           count * shared_bytes > card.sharedMemPerMultiprocessor)
        count--;
    return __warpwalk::give(blocks, count);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, Kernel kernel,
                                               size_t shared_bytes = 0, int max_threads = 0) {
    int units, each = 0;
    *threads = max_threads > 0 && max_threads < WARPWALK_BLOCK_THREADS ? max_threads
                                                                       : WARPWALK_BLOCK_THREADS;
    cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, *threads, shared_bytes);
    return __warpwalk::give(blocks, units * each);
}
