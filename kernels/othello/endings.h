/* The kernels that solve many small endings at once, and their CPU twins. */
#pragma once

#include "kernels/othello/kernels.h"

enum {
    ENDINGS_MAX_EMPTIES = 12, /* above that, a table saves ever more */
    ENDINGS_BLOCK = 32,       /* threads */
};

typedef struct {
    uint64_t steps;
    int score, move; /* a square, or one of these: */
} EndingAnswer;

enum { ENDING_PASS = -1, ENDING_OVER = -2 };

typedef struct {
    int forks, tickets; /* asked for, which may be more than there is room for */
    int taken;          /* tickets */
    int busy;           /* threads that the launch stopped in a job */
} EndingCounts;

/* Everything that a launch needs. The pointers are to the device's memory. */
typedef struct {
    Model model;
    int count, empties; /* of positions; the most that any has */
    int threads;        /* on a GPU, whole blocks */
    int steps;          /* that a thread may take in a launch */
    int capacity;       /* of forks, the first of which are the positions */
    int published;      /* tickets that were written before this launch */
    bool sharing;       /* few are left, so busy threads write more */
    const Root *roots;
    EndingAnswer *answers;
    EndingCounts *counts;
    void *forks;
    int *tickets; /* ENDINGS_TICKETS_PER_FORK * capacity */
    void *walks;  /* each thread's job between launches, zeroed at first... */
    void *frames; /* ...and its ending_frames frames */
} EndingBatch;

enum { ENDINGS_TICKETS_PER_FORK = 4 };

/* A job begins a move down, and the last square needs no frame. */
HOST_DEVICE int ending_frames(int empties) {
    return empties > 3 ? empties - 2 : 1;
}

typedef struct {
    size_t fork_bytes, walk_bytes, frame_bytes;
    /* How many threads a multiprocessor, or a core, holds at once. */
    int (*resident_threads)(int empties);
    /* Both only start the work on a GPU. */
    void (*plant)(const EndingBatch *batch);
    void (*solve)(const EndingBatch *batch);
} EndingKernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const EndingKernels endings_cpu_narrow, endings_cpu_wide;
extern const EndingKernels endings_gpu_narrow, endings_gpu_wide; /* with WARPWALK_CUDA */
#ifdef __cplusplus
}
#endif
