/* The network in floating point, as it is trained. */
#pragma once

#include "kernels/othello/learning/kernels.h"

/* It starts by correcting nothing much. */
void learner_begin(Learner *learner, uint64_t seed);

/* Writes the network in integers. */
void learner_round(const Learner *learner, Network *network);
