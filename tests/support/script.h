/* Writes the trace of a program that never ran, step by step, so that a test without a GPU can have
 * allocations, markers, copies, gaps and faults. One is written at a time. */
#pragma once

#include "engine/trace/frame.h"

/* With `on_host`, its launches are those of warpwalk_step. */
void script_begin(const char *name, bool on_host);
/* Memory that is in the trace from the next step on: the marker if `marked`, and else zeros.
 * Without a name it is an unnamed allocation. */
void *script_buffer(Buffer buffer);
void script_step(StepKind kind, const char *name); /* a gap stands for two launches */
/* Changes the rows written so far. */
void script_sql(const char *sql);
/* Returns the path, as suite_scratch does. */
const char *script_end(void);
