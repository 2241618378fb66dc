/* The CPU twins of the kernels for many small endings. */
#include "kernels/othello/ending_jobs.h"

/* A core takes a block's threads in turn, so that jobs are shared out as on a GPU. */
static int resident_threads(int empties) {
    (void)empties;
    return ENDINGS_BLOCK;
}

static void plant(const EndingBatch *batch) {
    Setting setting = setting_of(batch->model);
    for (int ending = 0; ending < batch->count; ending++)
        ending_plant(batch, &setting, ending);
}

BIT_HEAVY static void solve_block(const EndingBatch *batch, const Setting *setting, int first) {
    WalkFrame frames[ENDINGS_MAX_EMPTIES] = {0};
    for (int thread = first; thread < first + ENDINGS_BLOCK; thread++)
        ending_solve_jobs(batch, setting, frames, thread);
}

static void solve(const EndingBatch *batch) {
    Setting setting = setting_of(batch->model);
#pragma omp parallel for num_threads(batch->threads / ENDINGS_BLOCK)
    for (int first = 0; first < batch->threads; first += ENDINGS_BLOCK)
        solve_block(batch, &setting, first);
}

const EndingKernels SIZED(endings_cpu) = {
    sizeof(Fork), sizeof(EndingWalk), sizeof(WalkFrame), resident_threads, plant, solve};
