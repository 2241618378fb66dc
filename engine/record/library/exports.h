/* All that the library shows to a program. */
#pragma once

#include <stddef.h>

#pragma GCC visibility push(default)

/* warpwalk.h finds these two by name, so they are a promise to programs that are built already. */
void warpwalk_record_buffer(const char *name, const void *pointer, int type, size_t rows,
                            size_t columns);
void warpwalk_record_step(const char *name);

/* The CUDA driver calls this as it starts, on the library that CUDA_INJECTION64_PATH names. */
int InitializeInjection(void);

#pragma GCC visibility pop
