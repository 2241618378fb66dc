/* All that the library shows to a program. */
#pragma once

#include <stddef.h>

#include "engine/record/protocol.h"

/* An array in host memory, with its last dimension varying fastest. */
typedef struct {
    const char *name;
    const char *dtype;  /* as the program calls it */
    const char *reason; /* why it cannot be stored, or NULL */
    const void *data;
    const size_t *shape;
    size_t rank;
    int type;
} HostArray;

/* Where the program is, and what it is doing. */
typedef struct {
    char name[96], file[256];
    int32_t line; /* 0 if it is not known */
} ProgramPlace;

#pragma GCC visibility push(default)

/* warpwalk.h and warpwalk.py find these by name, so they and HostArray are a promise to programs
 * that are built already. */
void warpwalk_record_buffer(const char *name, const void *pointer, int type, size_t rows,
                            size_t columns);
void warpwalk_record_tensor(const char *name, const void *pointer, int type, size_t rank,
                            const size_t *shape);
void warpwalk_record_step(const char *name);
void warpwalk_record_step_at(const char *name, const char *file, int line);
/* Of copies of the arrays, or if there are none, of every named buffer. */
void warpwalk_record_checkpoint(const char *name, const char *file, int line,
                                const HostArray *arrays, size_t count);
/* Reads a named buffer in host memory, whose last contents no step might show. */
void warpwalk_record_read(const char *name);
/* A sentence on what the program could not hand over. */
void warpwalk_record_note(const char *sentence);

/* These serve the Python module, which comes from the same build, and are no promise. */

/* An allocator has handed out, or taken back, a part of its pool. `bytes` is what was asked for.
 * The part is filled with the marker, so nothing may have written it yet. */
void warpwalk_record_allocated(const void *pointer, size_t bytes);
/* The same in a pool that belongs to CUDA graphs. It is not filled, and has no bounds of its own.
 */
void warpwalk_record_graph_allocated(const void *pointer, size_t bytes);
void warpwalk_record_freed(const void *pointer);
/* The thread's steps between these two belong to the operator, or to one that is nested in it.
 * `file` may be NULL, for the line of the enclosing operator. `parameters` may be NULL, or names
 * the arguments of its kernel in order, as "x,y,n". */
void warpwalk_record_operator_begin(const char *name, const char *file, int line,
                                    const char *parameters, const Operand *inputs, size_t count);
void warpwalk_record_operator_end(const Operand *outputs, size_t count);
/* Describes tensors outside any operator. */
void warpwalk_record_describe(const Operand *tensors, size_t count);
/* With 1 and then -1, around an autotuner's trials. The thread's steps are neither recorded nor
 * counted meanwhile, and what they change goes to the next launch that touches it. The same holds
 * for threads that have had no operator, no `ask` and no aside of their own. */
void warpwalk_record_aside(int change);
/* Before each step of this thread that is in no operator, `ask` fills a zeroed ProgramPlace. It is
 * called with no lock of the library held. NULL ends that for good and in every thread, since one
 * that asks for the GIL while Python exits is ended where it stands. */
void warpwalk_record_caller(void (*ask)(ProgramPlace *));

/* The CUDA driver calls this as it starts, on the library that CUDA_INJECTION64_PATH names. */
int InitializeInjection(void);

#pragma GCC visibility pop
