#include "engine/input.h"
const InputChoice *input_choice(int index) {
    (void)index;
    return NULL;
}
const char *graph_format_name(int index) {
    (void)index;
    return NULL;
}
