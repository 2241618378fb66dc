/* The kernels that train the network. What they do is in the headers, which the twins share. */
#include "kernels/base/shape.h"
#include "kernels/othello/learning/descent.h"

enum { LEARN_BLOCK = 128 };

/* Threads: `together` for each item. */
template <LearnStep step, int together>
static __global__ __launch_bounds__(LEARN_BLOCK) void learning_step(
    const __grid_constant__ Learning learning, const __grid_constant__ Setting setting, int items) {
    int item = thread_index() / together;
    if (item < items)
        learning_do(step, &learning, &setting, item);
}

template <LearnStep step, int together = 1> static void launch(const Learning *learning) {
    int items = learning_items(step, learning);
    learning_step<step, together><<<(items * together - 1) / LEARN_BLOCK + 1, LEARN_BLOCK>>>(
        *learning, setting_of(learning->growth.model), items);
}

void learning_gpu(LearnStep step, const Learning *learning) {
    static void (*const launches[])(const Learning *) = {
        launch<LEARN_BEGIN>, launch<LEARN_ASK>, launch<LEARN_MOVE, GPU_TEAM>,
        launch<LEARN_GATHER, NETWORK_LANES>, launch<LEARN_DESCEND>};
    launches[step](learning);
}
