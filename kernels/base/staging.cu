/* The ring of pinned buffers. Each is made by the first thread that needs it, and is never freed.
 */
#include "kernels/base/staging.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct StagingBuffer {
    std::mutex lock;
    void *memory;
    cudaEvent_t copied; /* follows its latest copy to or from the card */
};

static StagingBuffer ring[STAGING_BUFFERS];
static std::atomic<unsigned> turn;

static bool succeeded(cudaError_t error) {
    if (error)
        cudaGetLastError();
    return !error;
}

/* Threads fill their huge pages side by side, where cudaHostAlloc would make them take turns. */
static bool make(StagingBuffer &buffer) {
    void *memory = aligned_alloc(STAGING_BYTES, STAGING_BYTES);
    if (!memory)
        return false;
    madvise(memory, STAGING_BYTES, MADV_HUGEPAGE);
    *(volatile char *)memory = 0;
    if ((buffer.copied ||
         succeeded(cudaEventCreateWithFlags(&buffer.copied, cudaEventDisableTiming))) &&
        succeeded(cudaHostRegister(memory, STAGING_BYTES, cudaHostRegisterDefault)))
        buffer.memory = memory;
    else
        free(memory);
    return buffer.memory;
}

/* Calls copy(buffer, offset, size) for each piece, with the buffer that has rested the longest. */
template <typename Copy> static bool in_pieces(size_t bytes, Copy copy) {
    for (size_t at = 0; at < bytes; at += STAGING_BYTES) {
        StagingBuffer &buffer = ring[turn++ % STAGING_BUFFERS];
        std::lock_guard<std::mutex> held(buffer.lock);
        if (!(buffer.memory ? succeeded(cudaEventSynchronize(buffer.copied)) : make(buffer)) ||
            !copy(buffer, at, std::min<size_t>(bytes - at, STAGING_BYTES)))
            return false;
    }
    return true;
}

static bool queue(StagingBuffer &buffer, void *to, const void *from, size_t bytes) {
    return succeeded(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault)) &&
           succeeded(cudaEventRecord(buffer.copied));
}

bool staging_joins(const void *host, const void *device) {
    cudaPointerAttributes here, there;
    int card;
    return succeeded(cudaGetDevice(&card)) && card == 0 &&
           succeeded(cudaPointerGetAttributes(&here, host)) &&
           succeeded(cudaPointerGetAttributes(&there, device)) &&
           here.type == cudaMemoryTypeUnregistered && there.type == cudaMemoryTypeDevice &&
           there.device == 0;
}

bool staging_send(void *to, const void *from, size_t bytes) {
    return in_pieces(bytes, [&](StagingBuffer &buffer, size_t at, size_t size) {
        memcpy(buffer.memory, (const char *)from + at, size);
        return queue(buffer, (char *)to + at, buffer.memory, size);
    });
}

bool staging_fetch(void *to, const void *from, size_t bytes) {
    return in_pieces(bytes, [&](StagingBuffer &buffer, size_t at, size_t size) {
        return queue(buffer, buffer.memory, (const char *)from + at, size) &&
               succeeded(cudaEventSynchronize(buffer.copied)) &&
               memcpy((char *)to + at, buffer.memory, size);
    });
}
