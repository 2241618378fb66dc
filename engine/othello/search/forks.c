/* The driver of kernels/othello/endings.h. It borrows the memory of the rounds' jobs. */
#include "engine/othello/search/forks.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "kernels/othello/endings.h"

enum {
    FULL_STEPS = 1024,        /* of a thread in a launch, which then takes about 3 ms */
    IDLE_STEPS = 256,         /* the same while some threads wait for the next one's tickets */
    POSITIONS_PER_THREAD = 8, /* at most, between reports */
};

static const EndingKernels *kernels_for(const Searcher *searcher) {
    bool wide = searcher->model.width > 8 || searcher->model.height > 8;
#if WARPWALK_CUDA
    if (searcher->device.gpu)
        return wide ? &endings_gpu_wide : &endings_gpu_narrow;
#endif
    return wide ? &endings_cpu_wide : &endings_cpu_narrow;
}

static int thread_count(const Searcher *searcher, int empties) {
    return searcher_units(searcher) * kernels_for(searcher)->resident_threads(empties);
}

static size_t fork_bytes(const EndingKernels *kernels) {
    return kernels->fork_bytes + ENDINGS_TICKETS_PER_FORK * sizeof(int);
}

/* With fewer positions than threads, the forks would guess at too much work. The threads' stacks
 * may take a third of the memory, and so may the positions. */
size_t forks_portion(const Searcher *searcher, size_t count, int empties) {
    if (empties > ENDINGS_MAX_EMPTIES)
        return 0;
    const EndingKernels *kernels = kernels_for(searcher);
    size_t threads = (size_t)thread_count(searcher, empties), third = searcher->job_bytes / 3;
    size_t stack = kernels->walk_bytes + ending_frames(empties) * kernels->frame_bytes;
    if (count < threads || threads * stack > third)
        return 0;
    size_t each = sizeof(Root) + sizeof(EndingAnswer) + fork_bytes(kernels);
    size_t portions = howmany(count, MIN(threads * POSITIONS_PER_THREAD, third / each));
    return howmany(count, portions);
}

/* The forks get the memory that is left. */
static EndingBatch lay_out(const Searcher *searcher, size_t count, int empties) {
    const EndingKernels *kernels = kernels_for(searcher);
    EndingBatch batch = {.model = searcher->tree.model,
                         .count = (int)count,
                         .empties = empties,
                         .threads = thread_count(searcher, empties)};
    Block block = {searcher->tree.jobs, 0};
    size_t threads = (size_t)batch.threads;
    batch.roots = block_take(&block, count * sizeof(Root));
    batch.answers = block_take(&block, count * sizeof(EndingAnswer));
    batch.counts = block_take(&block, sizeof(EndingCounts));
    batch.walks = block_take(&block, threads * kernels->walk_bytes);
    batch.frames = block_take(&block, threads * ending_frames(empties) * kernels->frame_bytes);
    batch.capacity = (int)((searcher->job_bytes - block.used) / fork_bytes(kernels));
    batch.forks = block.memory + block.used;
    batch.tickets = (int *)((char *)batch.forks + batch.capacity * kernels->fork_bytes);
    return batch;
}

/* Readies the counts that a launch has left, and the batch, for the next. */
static void steer(EndingBatch *batch, EndingCounts *counts, double max_steps) {
    counts->forks = MIN(counts->forks, batch->capacity);
    counts->tickets = MIN(counts->tickets, ENDINGS_TICKETS_PER_FORK * batch->capacity);
    counts->taken = MIN(counts->taken, batch->published);
    int waiting = counts->tickets - counts->taken;
    bool idle = counts->busy + waiting < batch->threads;
    batch->published = counts->tickets;
    batch->sharing = waiting < batch->threads / 2;
    batch->steps = (int)fmin(idle ? IDLE_STEPS : FULL_STEPS, ceil(max_steps / batch->threads));
    counts->busy = 0;
}

static bool run_launches(const Searcher *searcher, EndingBatch *batch, Failure *failure) {
    const EndingKernels *kernels = kernels_for(searcher);
    const Device *device = &searcher->device;
    double max_steps = device->gpu ? gpu_launch_steps() : INFINITY;
    EndingCounts counts = {.forks = batch->count, .tickets = batch->count};
    if (!storage_clear(device, batch->walks, batch->threads * kernels->walk_bytes, failure))
        return false;
    kernels->plant(batch);
    do {
        steer(batch, &counts, max_steps);
        if (!storage_copy(device, batch->counts, &counts, sizeof counts, failure))
            return false;
        kernels->solve(batch);
        if (!storage_copy(device, &counts, batch->counts, sizeof counts, failure))
            return false;
    } while (counts.busy);
    return true;
}

bool forks_solve(Searcher *searcher, const Position *positions, size_t count, int empties,
                 Solution *solutions, Failure *failure) {
    _Static_assert((int)ENDING_PASS == MOVE_PASS && (int)ENDING_OVER == MOVE_NONE,
                   "moves are copied");
    const Device *device = &searcher->device;
    EndingBatch batch = lay_out(searcher, count, empties);
    Root *roots = malloc(count * sizeof *roots);
    EndingAnswer *answers = malloc(count * sizeof *answers);
    bool done = (roots && answers) || fail(failure, STATUS_SYSTEM, "out of memory");
    for (size_t i = 0; done && i < count; i++)
        roots[i] = root_of(positions + i);
    done = done &&
           storage_copy(device, (Root *)batch.roots, roots, count * sizeof *roots, failure) &&
           run_launches(searcher, &batch, failure) &&
           storage_copy(device, answers, batch.answers, count * sizeof *answers, failure);
    for (size_t i = 0; done && i < count; i++)
        solutions[i] = (Solution){answers[i].score, answers[i].move, answers[i].steps};
    free(roots);
    free(answers);
    return done;
}
