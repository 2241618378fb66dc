/* The Othello kernels. What each thread does is in the headers, which the CPU twins share. */
#include "kernels/othello/steps.h"
#include "kernels/othello/training.h"

/* Threads: one for each item, wrapping round if the grid is smaller than the ply. */
template <TreeStep step>
static __device__ void for_each_item(const Tree &tree, const Setting &setting, int ply) {
    ItemRange span = step_span(step, &tree, ply);
    if (thread_index() == 0)
        step_note(step, &tree, ply, span);
    for (int item = span.begin + thread_index(); item < span.end; item += gridDim.x * TREE_BLOCK)
        step_do(step, &tree, &setting, ply, item);
}

#define STEP_KERNEL(name)                                                                          \
    static __global__ __launch_bounds__(TREE_BLOCK, BOARD_WIDE ? 2 : 6) void name(                 \
        const __grid_constant__ Tree tree, const __grid_constant__ Setting setting, int ply)

STEP_KERNEL(rounds_expand) {
    for_each_item<STEP_EXPAND>(tree, setting, ply);
}
STEP_KERNEL(rounds_choose) {
    for_each_item<STEP_CHOOSE>(tree, setting, ply);
}
STEP_KERNEL(rounds_solve_leaves) {
    /* Threads at different depths would scatter their accesses to local memory. Wide frames do not
     * fit in shared memory. */
#if BOARD_WIDE
    WalkFrame frames[LEAF_FRAMES];
#else
    extern __shared__ WalkFrame stacks[][LEAF_FRAMES];
    WalkFrame *frames = stacks[threadIdx.x];
#endif
    rounds_search_jobs(&tree, &setting, frames, thread_index(), gridDim.x * blockDim.x, true);
}
STEP_KERNEL(rounds_search_leaves) {
    WalkFrame frames[LEAF_FRAMES];
    rounds_search_jobs(&tree, &setting, frames, thread_index(), gridDim.x * TREE_BLOCK, false);
}
STEP_KERNEL(rounds_back_up) {
    for_each_item<STEP_BACK_UP>(tree, setting, ply);
}
STEP_KERNEL(rounds_line) {
    for_each_item<STEP_LINE>(tree, setting, ply);
}
STEP_KERNEL(plain_plant) {
    for_each_item<STEP_PLAIN_PLANT>(tree, setting, ply);
}
STEP_KERNEL(plain_split) {
    for_each_item<STEP_PLAIN_SPLIT>(tree, setting, ply);
}
STEP_KERNEL(plain_search) {
    for_each_item<STEP_PLAIN_SEARCH>(tree, setting, ply);
}
STEP_KERNEL(perft) {
    for_each_item<STEP_PERFT>(tree, setting, ply);
}

/* In the order of TreeStep. */
static void (*const steps[])(Tree, Setting, int) = {
    rounds_expand, rounds_choose, rounds_solve_leaves, rounds_search_leaves, rounds_back_up,
    rounds_line,   plain_plant,   plain_split,         plain_search,         perft};

static void load() {
    for (auto kernel : steps)
        load_kernels(kernel);
}

static size_t solver_bytes(int block) {
    return BOARD_WIDE ? 0 : block * LEAF_FRAMES * sizeof(WalkFrame);
}

/* Smaller blocks waste less of a small shared memory. A block that had to wait for room would keep
 * its first jobs waiting too. */
static Shape solver_shape(int threads) {
    Shape best = {{1, 1, 1}, {32, 1, 1}};
    for (int block = TREE_BLOCK; block >= 32; block /= 2) {
        int blocks = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, rounds_solve_leaves, block,
                                                      solver_bytes(block));
        blocks = smaller(blocks, threads / block);
        if (blocks * block > (int)(best.grid.x * best.block.x))
            best.grid.x = blocks, best.block.x = block;
    }
    return best;
}

static void launch(TreeStep step, const Tree *tree, int ply, int blocks) {
    int block = step == STEP_SOLVE_LEAVES ? tree->solver_block : TREE_BLOCK;
    steps[step]<<<blocks, block, step == STEP_SOLVE_LEAVES ? solver_bytes(block) : 0>>>(
        *tree, setting_of(tree->model), ply);
}

template <TrainStep step>
static __global__ __launch_bounds__(TREE_BLOCK) void training_step(
    const __grid_constant__ Training training, const __grid_constant__ Setting setting, int items) {
    if ((int)thread_index() < items)
        training_do(step, &training, &setting, thread_index());
}

static void train(TrainStep step, const Training *training) {
    static void (*const kernels[])(Training, Setting, int) = {
        training_step<TRAIN_PLAY>, training_step<TRAIN_GATHER>, training_step<TRAIN_DESCEND>,
        training_step<TRAIN_MEASURE>};
    int items = training_items(step, training);
    kernels[step]<<<(items + TREE_BLOCK - 1) / TREE_BLOCK, TREE_BLOCK>>>(
        *training, setting_of(training->model), items);
}

const OthelloKernels SIZED(othello_gpu) = {sizeof(NodeBoard), sizeof(Leaf),   sizeof(Subtree),
                                           sizeof(WalkFrame), sizeof(Sample), load,
                                           solver_shape,      launch,         train};
