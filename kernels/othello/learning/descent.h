/* Backpropagation through the network, and Adam's step. On a GPU a warp takes an example, with a
 * thread for each lane. Turning the board changes nothing in the network, so only mirroring teaches
 * more. */
#pragma once

#include "kernels/othello/learning/self_play.h"

#define GREATEST_ERROR 3.0f /* greater ones count as this: Huber's loss */
#define EMBEDDING_LIMIT ((EMBEDDING_ZERO - 1.0f) / LANE_ONE)

/* A thread's arrays hold LANES_HELD lanes, from FIRST_LANE on. */
#ifdef __CUDA_ARCH__
enum { LANES_HELD = 1 };
#define FIRST_LANE ((int)threadIdx.x % NETWORK_LANES)
#define UNROLLED_ON_GPU UNROLLED
#else
enum { LANES_HELD = NETWORK_LANES, FIRST_LANE = 0 };
#define UNROLLED_ON_GPU
#endif
#define EACH_LANE for (int held = 0, lane = FIRST_LANE; held < LANES_HELD; held++, lane++)

PORTABLE float lanes_dot(const float *weights, const float *lanes) {
    float sum = 0;
    EACH_LANE {
        sum += weights[lane] * lanes[held];
    }
#ifdef __CUDA_ARCH__
    for (int distance = 1; distance < NETWORK_LANES; distance *= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
#endif
    return sum;
}

/* The twin has one thread. */
PORTABLE void gradient_add(float *place, float amount) {
#ifdef __CUDA_ARCH__
    atomicAdd(place, amount);
#else
    *place += amount;
#endif
}

/* One example on its way through the network. */
typedef struct {
    uint16_t features[4][NETWORK_FEATURES];
    float sums[4][LANES_HELD], lanes[LANES_HELD], hidden[LEARNER_UNITS];
    float patterns;
} Flow;

/* A thread's part of a LearnerHead's gradient. */
typedef struct {
    float weights[LEARNER_UNITS][LANES_HELD], start[LANES_HELD];
    float output[LANES_HELD], bias[LANES_HELD], of_patterns[LANES_HELD];
} HeadPull;

/* The correction, in CORRECTION_ONEs. */
PORTABLE float flow_forward(const Learner *learner, const LearnerHead *head, Flow *flow) {
    EACH_LANE {
        flow->lanes[held] = 0;
        UNROLLED
        for (int corner = 0; corner < 4; corner++) {
            float sum = head->start[lane];
            UNROLLED_ON_GPU
            for (int i = 0; i < 4 * NETWORK_FEATURES; i++)
                sum += learner->embeddings[flow->features[i % 4][i / 4]][(corner - i) & 3][lane];
            flow->sums[corner][held] = sum;
            flow->lanes[held] += fminf(fmaxf(sum, 0), 1);
        }
    }
    float output = 0;
    UNROLLED
    for (int unit = 0; unit < LEARNER_UNITS; unit++) {
        float sum = head->bias[unit] + head->of_patterns[unit] * flow->patterns +
                    lanes_dot(head->weights[unit], flow->lanes);
        flow->hidden[unit] = sum > 0 || unit == NETWORK_HIDDEN ? sum : 0;
        output += flow->hidden[unit] * head->output[unit];
    }
    return output;
}

PORTABLE void flow_backward(const LearnerHead *head, const Flow *flow, float error, HeadPull *pull,
                            Learner *gradient) {
    EACH_LANE {
        float back = 0;
        UNROLLED
        for (int unit = 0; unit < LEARNER_UNITS; unit++) {
            bool linear = unit == NETWORK_HIDDEN;
            float own = linear || flow->hidden[unit] > 0 ? error * head->output[unit] : 0;
            back += own * head->weights[unit][lane];
            pull->weights[unit][held] += own * flow->lanes[held];
            if (unit != lane)
                continue;
            pull->bias[held] += own;
            pull->of_patterns[held] += own * flow->patterns;
            pull->output[held] += linear ? 0 : error * flow->hidden[unit];
        }
        UNROLLED
        for (int corner = 0; corner < 4; corner++) {
            if (flow->sums[corner][held] <= 0 || flow->sums[corner][held] >= 1)
                continue;
            pull->start[held] += back;
            UNROLLED_ON_GPU
            for (int i = 0; i < 4 * NETWORK_FEATURES; i++)
                gradient_add(
                    &gradient->embeddings[flow->features[i % 4][i / 4]][(corner - i) & 3][lane],
                    back);
        }
    }
}

/* Needs:   a warp.
 * Leaves:  the gradient has the pull of EXAMPLES_AT_ONCE more examples, drawn at random. */
PORTABLE void descent_gather(const Learning *learning, int item) {
    int empties = 1 + item % GAME_EXAMPLES;
    const LearnerHead *head = learning->learner->heads + empties;
    uint64_t chance = scrambled(learning->seed + (uint64_t)item);
    HeadPull pull;
    memset(&pull, 0, sizeof pull);
    for (int i = 0; i < EXAMPLES_AT_ONCE; i++) {
        Example example =
            *game_example(learning, (int)random_below(&chance, (uint32_t)learning->games), empties);
        if (!example.board.mine)
            continue;
        Flow flow;
        Board board = i % 2 ? board_mirrored(example.board) : example.board;
        float patterns = i % 2 ? example.patterns[1] : example.patterns[0];
        network_features(&learning->growth.network->shapes, board, board_moves(board, ~(Bits)0),
                         flow.features);
        flow.patterns = patterns / PATTERNS_ONE;
        float error = ((float)example.label * WEIGHT_UNIT / TWIG_UNIT - patterns) / CORRECTION_ONE -
                      flow_forward(learning->learner, head, &flow);
        flow_backward(head, &flow, fminf(fmaxf(error, -GREATEST_ERROR), GREATEST_ERROR), &pull,
                      learning->gradient);
    }
    LearnerHead *sum = learning->gradient->heads + empties;
    EACH_LANE {
        UNROLLED
        for (int unit = 0; unit < LEARNER_UNITS; unit++)
            gradient_add(&sum->weights[unit][lane], pull.weights[unit][held]);
        gradient_add(sum->start + lane, pull.start[held]);
        gradient_add(sum->output + lane, pull.output[held]);
        gradient_add(sum->bias + lane, pull.bias[held]);
        gradient_add(sum->of_patterns + lane, pull.of_patterns[held]);
    }
}

enum { LEARNER_WEIGHTS = sizeof(Learner) / sizeof(float) };

/* Leaves:  one weight has moved, and its gradient is 0. An embedding that few examples use moves
 *          less than Adam's usual step, and decays. Embeddings are rounded a few at a time, so that
 *          the others make up for it. */
PORTABLE void descent_step(const Learning *learning, int index) {
    float *weight = (float *)learning->learner + index, *pull = (float *)learning->gradient + index;
    float *mean = (float *)learning->mean + index, *square = (float *)learning->square + index;
    float pulled = *pull;
    *pull = 0;
    *mean += 0.2f * (pulled - *mean);
    *square += 0.01f * (pulled * pulled - *square);
    float step = learning->rate * *mean / (sqrtf(*square) + learning->eps);
    if (index >= NETWORK_EMBEDDINGS * 4 * NETWORK_LANES) {
        *weight += learning->head_rate * step;
        return;
    }
    float moved = *weight * (1 - learning->rate * learning->decay) + step;
    bool frozen = (float)((uint32_t)index * 0x9e3779b1 >> 16) < learning->frozen * 65536;
    *weight = frozen ? rintf(*weight * LANE_ONE) / LANE_ONE
                     : fminf(fmaxf(moved, -EMBEDDING_LIMIT), EMBEDDING_LIMIT);
}

/* How many items a step has. */
PORTABLE int learning_items(LearnStep step, const Learning *learning) {
    return step == LEARN_DESCEND  ? LEARNER_WEIGHTS
           : step == LEARN_GATHER ? learning->warps * GAME_EXAMPLES
                                  : learning->games;
}

PORTABLE void learning_do(LearnStep step, const Learning *learning, const Setting *setting,
                          int item) {
    if (step == LEARN_BEGIN)
        self_play_begin(learning, item);
    else if (step == LEARN_ASK)
        self_play_ask(learning, item);
    else if (step == LEARN_MOVE)
        self_play_move(learning, setting, item);
    else if (step == LEARN_GATHER)
        descent_gather(learning, item);
    else
        descent_step(learning, item);
}
