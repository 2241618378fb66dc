/* Turns the bytes of a call's arguments into numbers and places in buffers. */
#pragma once

#include "engine/record/operands.h"
#include "engine/record/types.h"

/* A step that has begun, as its process described it. */
typedef struct {
    BeginMessage begin;
    char symbol[RECORD_MAX_SYMBOL + 1];
    Signature signature; /* of that symbol */
    uint32_t sizes[RECORD_MAX_ARGUMENTS];
    char bytes[RECORD_ARGUMENT_BYTES];
    char file[RECORD_PATH_BYTES]; /* of its caller, or "" */
    int line;
    StepCause cause;
} Begun;

/* False if the message is not valid, or if memory ran out. */
bool begun_read(Begun *begun, const char *message, size_t size);

/* The type that a kernel's argument points to, or ELEMENT_TYPE_COUNT. */
ElementType begun_pointee(const Begun *begun, size_t position);
/* That argument as an address. 0 if there is none. */
uint64_t begun_pointer(const Begun *begun, uint32_t position);

/* Writes the arguments to the step under way, and takes what their types tell of the buffers. */
void arguments_store(const Begun *begun, Buffers *buffers, int process);
