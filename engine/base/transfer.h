/* Large copies between the host and a GPU, at the speed of the bus. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Less than this does not pay for pinning buffers. */
enum { TRANSFER_SHARED_FROM = 16 << 20 };

/* gpu_copy, but threads share a large copy, which has ended when this returns. */
bool transfer_copy(void *to, const void *from, size_t bytes);
