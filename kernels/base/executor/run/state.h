/* What the parts of the executor share. No sanitizer may instrument them, since those do not know
 * the fibers' stacks. */
#pragma once

#include <pthread.h>
#include <string.h>

#include "kernels/base/executor/executor.h"

#pragma GCC visibility push(hidden)

enum {
    MAX_THREADS = 1024,
    MAX_DEPTH = 1024,
    STACK_BYTES = 320 << 10,
    GUARD_BYTES = 64 << 10,
    HEAP_BYTES = 64 << 20,
    MAX_OWED = 256,
    TURN_PASSES = 1 << 16, /* after so many, the other warps get a turn */
    POLL_PASSES = 1 << 10, /* after so many that only poll, lanes are taken to be waiting */
    POLL_ROUNDS = 1 << 10, /* and after so many turns like that, to be waiting in vain */
    LEARNING_BLOCKS = 2,
    SPACE_PRIVATE = 2, /* beside the MemorySpaces: valid, but no request */
};

typedef struct {
    void *fiber;
    uint64_t place; /* equal in lanes that can move together */
    uintptr_t pc;
    char *address;
    uint64_t value; /* or the bytes of an access */
    uint32_t mask;
    uint8_t kind; /* a StopKind */
    bool aggregate;
    KernelIndex index;
    FaultKind trouble; /* at `trouble_pc`, if it is among the `troubled` */
    /* Passes of the loop at `owed_pc` that it has run through without stopping. It counts as
     * standing there until the warp has made them too. */
    uint32_t owed;
    uint32_t depth;
    uintptr_t owed_pc;
    uint64_t calls_hash;
    uintptr_t *calls; /* return addresses, upwards from where the stack grows downwards */
    char *stack;
    uintptr_t trouble_pc;
} Thread;

typedef struct {
    uint32_t live, released, at_barrier, meeting, asleep;
} Warp;

typedef struct {
    uintptr_t start, bytes;
    uintptr_t base; /* what a request's addresses count from */
    int space;
    const PlacedArray *array;
} Range;

/* One access of some lanes. It makes a request for each space, and for each word of a struct. */
typedef struct {
    WarpRequest request;
    char *at[WARP_LANES];
    uint32_t lanes, of_space[3], invalid, misaligned;
    size_t bytes, piece;
    bool changed;
} Step;

/* Finds a warp that has come back to the same state with memory unchanged, by Brent's method. */
typedef struct {
    uint64_t changes, state;
    uint32_t samples, passes, polls;
    bool polled;
    char *polled_at;
} Spin;

typedef struct {
    const KernelLaunch *launch;
    const KernelObserver *observer;
    LaunchOutcome *outcome;
    KernelIndex *thread_index;
    pthread_t owner;
    uintptr_t bias;
    Range fixed[8], cache[16];
    uint32_t fixed_count, cached, announced;
    const KernelVariable *dynamic;
    void *borrowed[16]; /* pages that stand in for unmapped ones */
    uint32_t borrowed_count;
    uintptr_t copies[64];  /* the pcs of stores that were seen to be copies */
    uintptr_t guesses[64]; /* and of loads that an atomicCAS of the same word came next after */
    bool compares;         /* some thread has come to an atomicCAS */
    uint64_t steps, changes;
    uint32_t quiet_blocks;

    uint32_t block, thread_count;
    bool observed, lost_thread, unproven;
    Warp warps[MAX_THREADS / WARP_LANES], *warp;
    Thread *lanes, *current; /* `current` is NULL outside the fibers */
    void *scheduler;
    uint32_t pending, troubled, undoing;
    Step buffers[2], *storing, *held;
    Spin spin;
    KernelMeeting meeting, barrier;
    char undone[4096], replaced[WARP_LANES][256];
} Executor;

extern Executor executor;
extern Thread executor_threads[MAX_THREADS];
extern uint64_t executor_interval; /* rises whenever a warp's lanes have all met */

/* Copies a value of 1, 2, 4, 8 or 16 bytes, and says whether `to` held another. */
static inline bool copy_value(void *to, const void *from, size_t bytes) {
#define COPY(n) (differs = memcmp(to, from, n) != 0, memcpy(to, from, n))
    bool differs;
    bytes == 4    ? COPY(4)
    : bytes == 8  ? COPY(8)
    : bytes == 16 ? COPY(16)
    : bytes == 2  ? COPY(2)
                  : COPY(1);
    return differs;
#undef COPY
}

static inline uint64_t place_of(const Thread *thread) {
    if (thread->owed)
        return thread->owed_pc ^ (uint64_t)STOP_LOOP << 60;
    uint64_t bytes = thread->kind < STOP_LOOP ? thread->value : 0;
    return thread->pc ^ thread->calls_hash ^ (uint64_t)thread->kind << 60 ^ bytes << 47;
}

static inline uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static inline bool running(void) {
    return executor.outcome->end == LAUNCH_DONE;
}

static inline uint64_t file_pc(uintptr_t return_address) {
    return return_address ? return_address - 1 - executor.bias : 0;
}

static inline bool holds(const Range *range, uintptr_t address, size_t bytes) {
    return address - range->start < range->bytes && address - range->start + bytes <= range->bytes;
}

/* fibers.c */
extern const KernelServices FIBER_SERVICES;
bool fibers_make(void);
void fiber_begin(Thread *thread);
void fibers_resume(uint32_t lanes);
void fibers_abandon(uint32_t lanes);
void fiber_end(Thread *thread);
void fiber_note_trouble(Thread *thread, FaultKind kind, uintptr_t pc);
void fiber_report(const Thread *thread, KernelFault fault);

/* addresses.c */
void *addresses_map_zeros(void *address, size_t bytes, int flags);
void addresses_find_constants(void);
const PlacedArray *addresses_place_array(const KernelVariable *variable);
void *addresses_allocate(size_t bytes);
void addresses_release(void *memory);
Range addresses_range(uintptr_t address);

/* requests.c */
void requests_load(uint32_t lanes, bool is_volatile);
void requests_store(AccessKind kind, uint32_t lanes);
bool requests_may_be_copy(const Thread *first, uint32_t lanes);
void requests_emit_held(void);
void requests_emit_arrival(AccessKind kind, uint32_t lanes);

/* signals.c */
void signals_guard(void (*work)(void));

#pragma GCC visibility pop
