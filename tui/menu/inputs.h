/* Asking what to watch. These run over the present screen. */
#pragma once

#include "engine/algorithm.h"

/* Offers the samples and generators that suit `algorithm`, and the file picker. False if
 * cancelled. */
bool inputs_choose(const Algorithm *algorithm, char *name, size_t size);

/* Asks which algorithm to run on the graph `name`. NULL if cancelled. */
const Algorithm *inputs_choose_algorithm(const char *name);
