/* The kernels for many small endings. What each thread does is in ending_jobs.h. */
#include "kernels/othello/ending_jobs.h"

/* Threads: one for each position. */
static __global__
__launch_bounds__(TREE_BLOCK) void endings_plant(const __grid_constant__ EndingBatch batch,
                                                 const __grid_constant__ Setting setting) {
    if ((int)thread_index() < batch.count)
        ending_plant(&batch, &setting, thread_index());
}

/* A block is one warp, so that even wide frames fit in its shared memory. */
static __global__
__launch_bounds__(ENDINGS_BLOCK) void endings_solve(const __grid_constant__ EndingBatch batch,
                                                    const __grid_constant__ Setting setting) {
    extern __shared__ WalkFrame stacks[];
    ending_solve_jobs(&batch, &setting, stacks + threadIdx.x * ending_frames(batch.empties),
                      thread_index());
}

static size_t stack_bytes(int empties) {
    return ENDINGS_BLOCK * ending_frames(empties) * sizeof(WalkFrame);
}

static int resident_threads(int empties) {
    int blocks = 1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, endings_solve, ENDINGS_BLOCK,
                                                  stack_bytes(empties));
    return blocks * ENDINGS_BLOCK;
}

static void plant(const EndingBatch *batch) {
    endings_plant<<<(batch->count + TREE_BLOCK - 1) / TREE_BLOCK, TREE_BLOCK>>>(
        *batch, setting_of(batch->model));
}

static void solve(const EndingBatch *batch) {
    endings_solve<<<batch->threads / ENDINGS_BLOCK, ENDINGS_BLOCK, stack_bytes(batch->empties)>>>(
        *batch, setting_of(batch->model));
}

const EndingKernels SIZED(endings_gpu) = {
    sizeof(Fork), sizeof(EndingWalk), sizeof(WalkFrame), resident_threads, plant, solve};
