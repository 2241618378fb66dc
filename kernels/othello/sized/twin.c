/* The CPU twins of the Othello kernels: the same steps, in loops. */
#include <omp.h>

#include "kernels/othello/steps.h"
#include "kernels/othello/training.h"

enum { ITEMS_AT_ONCE = 64 };

BIT_HEAVY static void do_items(TreeStep step, const Tree *tree, const Setting *setting, int ply,
                               int begin, int end) {
    for (int item = begin; item < end; item++)
        step_do(step, tree, setting, ply, item);
}

BIT_HEAVY static void do_jobs(const Tree *tree, const Setting *setting, int thread, int threads) {
    WalkFrame frames[LEAF_FRAMES];
    if (tree->to_end)
        rounds_search_jobs(tree, setting, frames, thread, threads, true);
    else
        rounds_search_jobs(tree, setting, frames, thread, threads, false);
}

/* Here a block is a thread of the CPU. */
static void launch(TreeStep step, const Tree *tree, int ply, int blocks) {
    Setting setting = setting_of(tree->model);
    if (step == STEP_SOLVE_LEAVES || step == STEP_SEARCH_LEAVES) {
#pragma omp parallel num_threads(blocks) if (tree->counts->jobs > ITEMS_AT_ONCE)
        do_jobs(tree, &setting, omp_get_thread_num(), omp_get_num_threads());
        return;
    }
    ItemRange span = step_span(step, tree, ply);
    step_note(step, tree, ply, span);
    int chunk = step == STEP_PLAIN_SEARCH || step == STEP_PERFT ? 1 : ITEMS_AT_ONCE;
#pragma omp parallel for num_threads(blocks)                                                       \
    schedule(dynamic) if (span.end - span.begin > 16 * chunk)
    for (int item = span.begin; item < span.end; item += chunk)
        do_items(step, tree, &setting, ply, item, smaller(item + chunk, span.end));
}

BIT_HEAVY static void train_items(TrainStep step, const Training *training, const Setting *setting,
                                  int begin, int end) {
    for (int item = begin; item < end; item++)
        training_do(step, training, setting, item);
}

static void train(TrainStep step, const Training *training) {
    Setting setting = setting_of(training->model);
    int items = training_items(step, training), chunk = step == TRAIN_PLAY ? 16 : 4096;
#pragma omp parallel for schedule(dynamic)
    for (int item = 0; item < items; item += chunk)
        train_items(step, training, &setting, item, smaller(item + chunk, items));
}

const OthelloKernels SIZED(othello_cpu) = {sizeof(NodeBoard),
                                           sizeof(Leaf),
                                           sizeof(Subtree),
                                           sizeof(WalkFrame),
                                           sizeof(Sample),
                                           NULL,
                                           NULL,
                                           launch,
                                           train};
