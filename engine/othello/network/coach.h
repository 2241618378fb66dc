/* Training the network from nothing, by self-play. docs/tuned.md has the method. */
#pragma once

#include "engine/base/device.h"
#include "engine/othello/search/grower.h"
#include "kernels/othello/learning/kernels.h"

/* Told after each batch of games. */
typedef struct {
    int games, all_games;
    /* Root mean square errors in discs on the batch's labels, before they were fitted. */
    double patterns_error, network_error;
} CoachNews;

typedef struct {
    const Device *device;
    double effort; /* scales the number of games: 1 made the shipped network */
    uint64_t seed;
    void (*progress)(void *context, const CoachNews *news); /* may be NULL */
    void *context;
} CoachSetup;

/* On a CPU the seed decides the result. On a GPU so does the order of its threads. */
bool coach_train(const CoachSetup *setup, Network *network, Failure *failure);

/* Its two halves. Plays the learning's games, with a grower that has begun, and so many rounds of
 * search for each move: 3 or more. */
bool coach_play(Grower *grower, Learning *learning, int rounds, Failure *failure);
/* Learns from them, at a rate that falls to nothing. If `last`, the embeddings end rounded. */
void coach_descend(const Device *device, Learning *learning, int steps, float rate, bool last);
