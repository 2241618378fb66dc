/* What a driver calls: it names its buffers once, and reports each launch.
 *
 *     Run *run = run_open(setup, &(RunKind){"sort", KERNEL_PLAIN, source}, failure);
 *     float *values = run_buffer(run, "values", ELEMENT_F32, 1, count);
 *     run_upload(run, values, input, bytes);
 *     run_begin(run);
 *     while (more && run_launch(run, &(Launch){"sort_pass", shape, {{"k", k}}, round, phase})) {
 *         ... launch the kernel, or call its twin ...
 *         run_launched(run);
 *     }
 *     return run_close(run, &report);
 *
 * Unwatched, a report costs a few comparisons. After a failure or a stop every call does nothing
 * and returns false or NULL, so a driver needs to check only before it touches memory itself. */
#pragma once

#include <stdatomic.h>

#include "engine/base/device.h"
#include "engine/run/bugs.h"
#include "engine/trace/inside.h"

typedef struct Run Run;
struct RunWatcher; /* engine/run/watcher.h */
struct Stopwatch;  /* engine/run/stopwatch.h */

/* What a run on the CPU finds out about its kernels, by running them on the executor. */
typedef struct {
    /* A launch is counted in every block if that takes up to about so many accesses. */
    uint64_t max_accesses;
    uint64_t max_run_accesses; /* of all launches together; 0: any number */
    bool twin_follows;         /* and does the launch again, so that the frames are its own */
    bool log;                  /* and check; the trace gets each launch's Inside */
    BlockChoice blocks;
    const Location *cell; /* if not NULL, the blocks that write it are logged instead */
    /* If not 0, only this launch is looked at, and the run stops with its Inside in `inside`. */
    int64_t launch;
    Inside **inside;
} Inspection;

/* Counting and checking take up to about a second a launch. */
static inline Inspection inspection_with_log(const BlockChoice *blocks) {
    return (Inspection){.max_accesses = 6000000, .log = true, .blocks = *blocks};
}

/* A message's advice for what the executor cannot run. A command of warpwalk's follows it. */
#define INSIDE_ON_GPU "To see inside, on a GPU: warpwalk record -o RUN.wwt --inside -- warpwalk "

/* How to run. Only `device` is required. */
typedef struct {
    const Device *device;
    KernelKind kernel;      /* a wish: RunReport says what ran */
    const char *title;      /* of the input, for a trace */
    const char *trace_path; /* where to save the run */
    size_t memory;          /* the most that its buffers may take; 0: what is free */
    /* Called between launches, at most 20 times a second. `total` is 0 while it is unknown. */
    void (*progress)(void *context, int64_t done, int64_t total);
    void *context;
    struct Stopwatch *stopwatch;      /* to time the launches of an unwatched run */
    const atomic_bool *stop;          /* set from any thread to end the run as a failure */
    const struct RunWatcher *watcher; /* set by a timeline */
    Cards cards;    /* for apsp, whose `device` they then make; none: the first card alone */
    const Bug *bug; /* to plant in the plain kernels: one of this algorithm's, or NULL */
    const Inspection *inspection;
    struct Mirror *mirror; /* of the graph, for run_input. The run uses it up. */
} RunSetup;

typedef struct {
    KernelKind kernel; /* those that really ran */
    int64_t launches;
    double transfer_seconds; /* allocating on a GPU and copying to and from it */
    double compute_seconds;  /* all the rest, but for saving a trace */
} RunReport;

typedef struct {
    const char *algorithm;    /* its name in engine/run/algorithm.h */
    KernelKind kernel;        /* those that will really run */
    const char *source;       /* their embedded .cu file, or NULL */
    const KernelImage *image; /* in place of that, if they also run on the executor */
} RunKind;

/* NULL on failure. `setup` and `failure` must outlive the run: later failures go there too. */
Run *run_open(const RunSetup *setup, const RunKind *kind, Failure *failure);
/* Waits for the device, completes the trace file, and frees the run with all its memory. False if
 * the run was stopped, or if `failure` holds one, the driver's own too. `report` may be NULL. */
bool run_close(Run *run, RunReport *report);

bool run_ok(const Run *run);
/* For a driver's own calls to kernels/base/gpu.h: one that failed fails the run. Returns run_ok. */
bool run_gpu_did(Run *run, bool succeeded);
/* Whether anyone will look at the buffers, so that witness buffers are worth writing. */
bool run_watched(const Run *run);

/* Before run_begin. Names are not copied, so use literals. */

/* Refuses, with what is needed and what there is, a job whose buffers would not fit. */
bool run_reserve(Run *run, double device_bytes, double host_bytes);
/* Zeroed memory on the run's device, freed with the run. Scratch is in no frame. */
void *run_buffer(Run *run, const char *name, ElementType type, size_t rows, size_t columns);
void *run_scratch(Run *run, size_t bytes);
/* Frees scratch before the run ends. */
void run_release(Run *run, void *scratch);
/* Scratch that holds a copy of `data`, for reading; for a twin, `data` itself. In a log it has the
 * name of the constant that was made from `data`. */
const void *run_input(Run *run, const void *data, size_t bytes);
/* Zeroed host memory, freed with the run, that frames hold like any buffer. */
void *run_host_buffer(Run *run, const char *name, ElementType type, size_t rows, size_t columns);
/* Puts memory that the caller owns into the frames. It must last until the last run_launched. */
void run_show(Run *run, const Buffer *buffer, bool on_gpu);
/* These copy into the TraceInfo, and do nothing when unwatched. run_graph takes the edges of one
 * graph, and the names and coordinates of another with the same vertices. */
void run_property(Run *run, const char *name, int64_t value);
void run_constant(Run *run, const Buffer *constant);
void run_graph(Run *run, const Graph *edges, const Graph *vertices);
/* Says how long the run will be, if that is certain. */
void run_expect(Run *run, int64_t launches, int rounds);

/* The buffers as they are now make frame 0. */
bool run_begin(Run *run);

/* Call just before a launch; false means that it must not happen. `launch` is copied. */
bool run_launch(Run *run, const Launch *launch);
/* For a kernel that works in scratch, of which a frame's buffer is an unpacked copy. Its log holds
 * only its barriers and its stores, a cell at a time and as they appear in that buffer. That tells
 * who wrote a cell, but not what a warp did at once, so nobody steps through it. */
typedef struct {
    /* Of the cell that starts at `address`: its address and `value` in the buffer; else 0. */
    uint64_t (*cell)(const void *context, uint64_t address, void *value);
    const void *context;
    uint8_t packed_bytes, bytes; /* of a cell */
} Unpacking;

/* What the executor cannot tell of a launch. */
typedef struct {
    SharedArray arrays[2]; /* the parts of its dynamic shared memory */
    size_t array_count;
    const char *unseen;  /* a sentence, if the step has further kernels, which are not looked at */
    Unpacking unpacking; /* optional */
} LaunchDetails;

/* Optional, after run_launch. */
void run_details(Run *run, const LaunchDetails *details);
/* A driver with an image calls its step in each table that this gives, until NULL: the
 * executor's kernels, or `own`, or the one and then the other. */
const void *run_kernels(Run *run, const void *own);
/* Optional: ends the launch's timing early, before host buffers are filled in for the frame. */
void run_stop_clock(Run *run);
/* Call after it. When watched, this takes the frame and waits until another is wanted. */
bool run_launched(Run *run);

/* Between the host and memory on the run's device. */
bool run_upload(Run *run, void *to, const void *from, size_t bytes);
bool run_download(Run *run, void *to, const void *from, size_t bytes);
bool run_fill(Run *run, void *memory, int byte, size_t bytes);
/* For double buffering: the names of two of the run's allocations, of one size, trade places. */
void run_swap(Run *run, const void *one, const void *other);
/* After the last launch: the contents of one of the run's allocations, for the caller to free(). */
void *run_take(Run *run, void *memory);
