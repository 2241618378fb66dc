/* The kernels that train the network of kernels/othello/network.h, and their CPU twins. */
#pragma once

#include "kernels/othello/best_first/kernels.h"
#include "kernels/othello/network.h"

enum {
    GAME_EXAMPLES = NETWORK_HEADS - 1, /* one for each number of empty squares, from 1 */
    LEARNER_UNITS = NETWORK_HIDDEN + 1,
    EXAMPLES_AT_ONCE = 8, /* that a warp learns from, all for one head */
};

/* A position whose mover has a move, or no discs where there is nothing to learn. */
typedef struct {
    Board board;
    int16_t label;       /* its score, as well as the game can tell, in TWIG_UNITs */
    int16_t patterns[2]; /* what evaluate_finely gives for it, and for its mirror image */
    /* 1 if the next example follows by the best move and has the same mover, -1 if it has the
     * other, and else 0. */
    int16_t bond;
} Example;

/* The last unit is linear, and is added to the output as it is. */
typedef struct {
    float weights[LEARNER_UNITS][NETWORK_LANES];
    float start[NETWORK_LANES];
    /* By unit, and as long as the lanes, so that each has a thread. */
    float output[NETWORK_LANES], bias[NETWORK_LANES], of_patterns[NETWORK_LANES];
} LearnerHead;

/* The network in floating point, as it is trained. */
typedef struct {
    float embeddings[NETWORK_EMBEDDINGS][4][NETWORK_LANES];
    LearnerHead heads[NETWORK_HEADS];
} Learner;

/* Everything that a launch needs. The pointers are to the device's memory. */
typedef struct {
    Growth growth; /* its stops of ply 0 are the games being played */
    uint64_t seed;
    Example *examples;     /* GAME_EXAMPLES for each game */
    int first_game, games; /* that are played, or learned from */

    int empties; /* of the games */
    float quota; /* for each in the next round, if it has ten moves */

    Learner *learner, *gradient, *mean, *square; /* the last two are Adam's averages */
    int warps;                                   /* for each head, in a step of descent */
    float rate;
    float frozen;    /* the share of the embeddings that are rounded, and learn no more */
    float eps;       /* a gradient that is usually below this moves its weight less */
    float decay;     /* of the embeddings, as a multiple of the rate */
    float head_rate; /* the same for the heads' steps */
    float hindsight; /* how much of a label comes from how the game went on */
} Learning;

typedef enum {
    LEARN_BEGIN,   /* sets the games up */
    LEARN_ASK,     /* readies a round of the best-first search for all of them */
    LEARN_MOVE,    /* notes an example in each, and makes a move */
    LEARN_GATHER,  /* the gradient of some examples */
    LEARN_DESCEND, /* along it */
} LearnStep;

#ifdef __cplusplus
extern "C" {
#endif
void learning_cpu(LearnStep step, const Learning *learning);
void learning_gpu(LearnStep step, const Learning *learning); /* with WARPWALK_CUDA */
#ifdef __cplusplus
}
#endif
