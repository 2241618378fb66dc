/* Makes the ends of edges from the ids in a file's rows, as the reader does on the host. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All the memory is on the device. */
typedef struct {
    const uint32_t *from, *to; /* as written */
    uint32_t *ends;
    uint32_t count, shift;
    bool directed, second; /* whether the edges' `to` is wanted, or their `from` */
} EndsData;

/* Loads the kernel. */
void ends_prepare(void);
/* Queues the launch. */
void ends_make(const EndsData *data);

#ifdef __cplusplus
}
#endif
