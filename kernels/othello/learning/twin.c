/* The CPU twins of the kernels that train the network: the same steps, in a loop on one thread. */
#include "kernels/othello/learning/descent.h"

void learning_cpu(LearnStep step, const Learning *learning) {
    Setting setting = setting_of(learning->growth.model);
    for (int item = 0, items = learning_items(step, learning); item < items; item++)
        learning_do(step, learning, &setting, item);
}
