/* Shares a copy among threads, a pinned buffer's worth at a time. */
#include "engine/base/transfer.h"

#include <omp.h>
#include <sys/param.h>

#include "kernels/base/gpu.h"
#include "kernels/base/staging.h"

#if WARPWALK_CUDA
/* A sender fills one buffer while the bus empties another. */
static int threads_for(bool sending) {
    return MIN(omp_get_max_threads(), sending ? STAGING_BUFFERS / 2 : STAGING_BUFFERS);
}

static bool copy_in_pieces(char *to, const char *from, size_t bytes) {
    bool sending = staging_joins(from, to), done = sending || staging_joins(to, from);
    if (!done)
        return false;
#pragma omp parallel for schedule(dynamic) reduction(&& : done) num_threads(threads_for(sending))
    for (size_t at = 0; at < bytes; at += STAGING_BYTES)
        done = done && (sending ? staging_send : staging_fetch)(to + at, from + at,
                                                                MIN(bytes - at, STAGING_BYTES));
    return done;
}
#endif

bool transfer_copy(void *to, const void *from, size_t bytes) {
#if WARPWALK_CUDA
    if (bytes >= TRANSFER_SHARED_FROM && copy_in_pieces(to, from, bytes))
        return gpu_wait();
#endif
    return gpu_copy(to, from, bytes);
}
