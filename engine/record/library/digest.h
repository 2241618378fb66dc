/* What the device says of a page of its memory. */
#pragma once

#include <stdint.h>

enum { DIGEST_THREADS = 256, DIGEST_PAGES = 1 << 14 /* at a time */ };

typedef struct __attribute__((aligned(16))) {
    uint64_t sum; /* two pages that differ have the same by a chance of about 1 in 2^64 */
    int64_t fill; /* the byte that fills it, or -1 */
} PageDigest;
