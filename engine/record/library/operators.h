/* The operators that each thread is in, and the parts that they allocate. */
#pragma once

#include "engine/record/library/tensors.h"

typedef struct Operator {
    OperatorMessage about;
    char label[RECORD_NAME_BYTES - 12]; /* "addmm#12" */
    /* Its inputs, and then a view of the bytes of each part that it has allocated. */
    Operand *operands;
    size_t input_count, count, capacity;
    bool recorded; /* some step of it was */
    struct Operator *outer;
} Operator;

/* This thread's innermost, or NULL. */
Operator *operator_current(void);

void operator_begin(const char *name, const char *file, int line, const char *parameters,
                    const Operand *inputs, size_t count);
void operator_end(const Operand *outputs, size_t count);
void operator_describe(const Operand *tensors, size_t count);
/* Names a new part after the operator, if there is one. NULL as for tensors_allocate. */
Region *operator_allocate(uint64_t address, size_t bytes, bool for_graphs);

void operator_set_caller(void (*ask)(ProgramPlace *));
/* A back end calls it before it takes the lock for a call that may be a step. */
void operator_ask_caller(void);

/* Begins or ends a stretch of this thread's work that is set aside. */
void operator_set_aside(bool begins);
/* XLA makes its trials on threads that Python never sees. Such a thread is aside while any is. */
void operator_share_aside(void);
/* Tells the recorder what caused the step that has begun, if that is known. */
void operator_send(void);

/* All of a region, as far as its type and shape are known. */
Operand view_of_region(const Region *region);
void operand_send(size_t position, const Operand *view, bool output);
