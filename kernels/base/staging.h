/* Copies between ordinary host memory and the first card, through a ring of pinned buffers that
 * threads share. CUDA's own way for such memory uses one thread, and reaches a fraction of what the
 * bus can do. A call that fails leaves no error behind, so that gpu_copy can be tried in its place.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STAGING_BYTES = 2 << 20, STAGING_BUFFERS = 16 };

/* Whether `host` is ordinary memory, `device` is the first card's, and that is this thread's. */
bool staging_joins(const void *host, const void *device);
/* Queues a copy to the card on the default stream. `from` may change once this returns. */
bool staging_send(void *to, const void *from, size_t bytes);
/* Copies from the card, after the launches so far. */
bool staging_fetch(void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif
