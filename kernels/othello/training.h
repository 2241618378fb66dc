/* The steps of training the evaluation, each as the work of one thread. Sums are of integers, so
 * the order of the threads does not change the result. */
#pragma once

#include "kernels/othello/kernels.h"
#include "kernels/othello/walker.h"

enum { TRAINING_COUNT_BITS = 24, TRAINING_ERROR_UNIT = 64 };

/* A position whose mover has a move, or no discs where the game had ended. */
typedef struct {
    Board board;
    float label;  /* its score, as well as the game can tell */
    bool strayed; /* the move played was a random one */
    bool passed;  /* the other side had to pass just before */
} Sample;

PORTABLE Sample *training_sample(const Training *training, int game, int empties) {
    return (Sample *)training->samples + (size_t)empties * training->games + game;
}

PORTABLE Board training_start(const Model *model) {
    int centre = (model->height / 2 - 1) * BOARD_STRIDE + model->width / 2 - 1;
    Board board = {((Bits)2 | (Bits)1 << BOARD_STRIDE) << centre,
                   ((Bits)1 | (Bits)2 << BOARD_STRIDE) << centre};
    return board;
}

PORTABLE Walker training_search(const Training *training, const Setting *setting, Board board,
                                int empties) {
    WalkFrame frames[LEAF_MAX_DEPTH];
    bool to_end = empties <= training->exact_empties;
    Walker walker = walker_start(setting, board, -setting->area, setting->area,
                                 to_end ? empties : training->depth);
    while (to_end && !walker_step(setting, &walker, frames, true))
        continue;
    while (!to_end && !walker_step(setting, &walker, frames, false))
        continue;
    return walker;
}

PORTABLE int random_move(uint64_t *random, Bits moves) {
    for (uint32_t skip = random_below(random, (uint32_t)bits_count(moves)); skip; skip--)
        moves &= moves - 1;
    return bits_first(moves);
}

/* Leaves:  one game's positions, each labelled with its exact score near the end, and before that
 *          with a blend of its search's value and the next position's label.
 * Each side plays at random now and then, some often: a search meets mostly lopsided positions. */
PORTABLE void training_play_game(const Training *training, const Setting *setting, int game) {
    uint64_t random = scrambled(training->seed + (uint64_t)game);
    int opening = setting->area / 16 + (int)random_below(&random, (uint32_t)setting->area / 6);
    uint32_t my_whim = 2u << random_below(&random, 6), their_whim = 8u << random_below(&random, 4);
    Board board = training_start(&setting->model);
    int first = setting->area - 4, empties = first;
    for (; empties > 0; empties--) {
        bool passed = !board_moves(board, setting->squares);
        board = passed ? board_pass(board) : board;
        Bits moves = board_moves(board, setting->squares);
        if (!moves)
            break;
        Walker walker = training_search(training, setting, board, empties);
        uint32_t whim = (game ^ empties) & 1 ? my_whim : their_whim;
        bool strays = first - empties < opening || empties == 1 || !random_below(&random, whim);
        int move = strays ? random_move(&random, moves) : walker.best_move;
        Sample sample = {board, (float)walker.value, move != walker.best_move, passed};
        *training_sample(training, game, empties) = sample;
        board = board_play(board, move);
    }
    for (int later = empties; later >= 0; later--)
        training_sample(training, game, later)->board.mine = 0;
    for (empties = larger(empties + 2, training->exact_empties + 1); empties <= first; empties++) {
        Sample *sample = training_sample(training, game, empties);
        Sample next = *training_sample(training, game, empties - 1);
        if (!sample->strayed)
            sample->label +=
                training->hindsight * ((next.passed ? next.label : -next.label) - sample->label);
    }
}

PORTABLE Bits training_upside_down(const Model *model, Bits bits) {
    Bits image = 0;
    for (int row = 0; row < model->height; row++, bits >>= BOARD_STRIDE)
        image = image << BOARD_STRIDE | (bits & ((1u << BOARD_STRIDE) - 1));
    return image;
}

/* Leaves:  the error on one sample of the batch is added to each weight that it used. Turning a
 *          board half or a quarter round changes no feature, so only mirroring teaches more. */
PORTABLE void training_gather_sample(const Training *training, const Setting *setting, int item) {
    int game = training->first_game + item % training->batch;
    Sample sample = *training_sample(training, game, 1 + item / training->batch);
    if (!sample.board.mine)
        return;
    Board board = sample.board;
    if (scrambled(training->seed + (uint64_t)item) & 1) {
        board.mine = training_upside_down(&setting->model, board.mine);
        board.theirs = training_upside_down(&setting->model, board.theirs);
    }
    int features[FEATURES];
    int stage = evaluate_features(setting, board, board_moves(board, setting->squares), features);
    float error = sample.label;
    UNROLLED
    for (int i = 0; i < FEATURES; i++)
        error -= training->weights[stage + features[i]];
    uint64_t vote =
        ((uint64_t)(int64_t)rintf(error * TRAINING_ERROR_UNIT) << TRAINING_COUNT_BITS) + 1;
    UNROLLED
    for (int i = 0; i < FEATURES; i++)
        shared_add_word(training->gradient + stage + features[i], vote);
}

/* Leaves:  one weight has moved along its mean error, with momentum. One that few samples used
 *          moves less, which keeps rare patterns near zero. */
PORTABLE void training_descend_weight(const Training *training, int index) {
    uint64_t votes = training->gradient[index];
    float errors = (float)((int64_t)votes >> TRAINING_COUNT_BITS) / TRAINING_ERROR_UNIT;
    float count = (float)(votes & ((1u << TRAINING_COUNT_BITS) - 1));
    float velocity = 0.8f * training->velocity[index] + training->rate * errors / (count + 6);
    float limit = 127.0f / WEIGHT_UNIT;
    float weight = fminf(fmaxf(training->weights[index] + velocity, -limit), limit);
    training->gradient[index] = 0;
    training->velocity[index] = fabsf(velocity) > 1e-9f ? velocity : 0;
    training->weights[index] = weight;
    training->rounded[index] = (int8_t)rintf(weight * WEIGHT_UNIT);
}

/* Leaves:  the rounded weights' squared error on one sample of the batch is counted. */
PORTABLE void training_measure_sample(const Training *training, const Setting *setting, int item) {
    int empties = 1 + item / training->batch;
    Sample sample =
        *training_sample(training, training->first_game + item % training->batch, empties);
    if (!sample.board.mine)
        return;
    Bits moves = board_moves(sample.board, setting->squares);
    float error = sample.label - (float)evaluate_finely(setting, sample.board, moves) / WEIGHT_UNIT;
    shared_add_word(training->errors + 2 * empties, (uint64_t)(error * error * 16));
    shared_add_word(training->errors + 2 * empties + 1, 1);
}

/* How many items a step has. */
PORTABLE int training_items(TrainStep step, const Training *training) {
    const Model *model = &training->model;
    if (step == TRAIN_PLAY)
        return training->games;
    return step == TRAIN_DESCEND ? model->stages * WEIGHTS_PER_STAGE
                                 : training->batch * (model->width * model->height - 4);
}

PORTABLE void training_do(TrainStep step, const Training *training, const Setting *setting,
                          int item) {
    if (step == TRAIN_PLAY)
        training_play_game(training, setting, item);
    else if (step == TRAIN_GATHER)
        training_gather_sample(training, setting, item);
    else if (step == TRAIN_DESCEND)
        training_descend_weight(training, item);
    else
        training_measure_sample(training, setting, item);
}
