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

PORTABLE int random_move(uint64_t *random, Bits moves) {
    for (uint32_t skip = random_below(random, (uint32_t)bits_count(moves)); skip; skip--)
        moves &= moves - 1;
    return bits_first(moves);
}

/* A game in progress. Each side plays at random now and then, some often: a search meets lopsided
 * positions as well as close ones. */
typedef struct {
    Board board;
    int number, empties;
    bool passed;
    uint64_t random;
    int opening_empties; /* all moves are random down to this */
    uint32_t my_whim, their_whim;
} SelfPlay;

/* Starts the search for the next move. False at the end of the game, or of this part of it. */
PORTABLE bool self_play_think(const Training *training, const Setting *setting, SelfPlay *game,
                              Walker *walker, bool to_end) {
    if (!board_moves(game->board, setting->squares))
        game->board = board_pass(game->board), game->passed = true;
    *walker = walker_start(setting, game->board, -setting->area, setting->area,
                           to_end ? game->empties : training->depth);
    return board_moves(game->board, setting->squares) &&
           (to_end || game->empties > training->exact_empties);
}

PORTABLE void self_play_move(const Training *training, const Setting *setting, SelfPlay *game,
                             const Walker *walker) {
    uint32_t whim = (game->number ^ game->empties) & 1 ? game->my_whim : game->their_whim;
    bool strays = game->empties > game->opening_empties || game->empties == 1 ||
                  !random_below(&game->random, whim);
    int move = strays ? random_move(&game->random, board_moves(game->board, setting->squares))
                      : walker->best_move;
    Sample sample = {game->board, (float)walker->value, move != walker->best_move, game->passed};
    *training_sample(training, game->number, game->empties--) = sample;
    game->board = board_play(game->board, move), game->passed = false;
}

/* Plays the midgame or the endgame. A thread that has its move goes on without waiting. */
PORTABLE void self_play_part(const Training *training, const Setting *setting, SelfPlay *game,
                             bool to_end) {
    WalkFrame frames[LEAF_MAX_DEPTH];
    Walker walker;
    for (bool busy = self_play_think(training, setting, game, &walker, to_end); warp_any(busy);) {
        if (busy && walker_step(setting, &walker, frames, to_end)) {
            self_play_move(training, setting, game, &walker);
            busy = self_play_think(training, setting, game, &walker, to_end);
        }
    }
}

/* Needs:   whole warps.
 * Leaves:  one game's positions, each labelled with its exact score near the end, and before that
 *          with a blend of its search's value and the next position's label. */
PORTABLE void training_play_game(const Training *training, const Setting *setting, int number) {
    int first = setting->area - 4;
    SelfPlay game = {training_start(&setting->model), number, first, false, 0, 0, 0, 0};
    game.random = scrambled(training->seed + (uint64_t)number);
    game.opening_empties =
        first - setting->area / 16 - (int)random_below(&game.random, (uint32_t)setting->area / 6);
    game.my_whim = 3u << random_below(&game.random, 7);
    game.their_whim = 16u << random_below(&game.random, 5);
    self_play_part(training, setting, &game, false);
    self_play_part(training, setting, &game, true);
    for (int empties = game.empties; empties >= 0; empties--)
        training_sample(training, number, empties)->board.mine = 0;
    for (int empties = larger(game.empties + 2, training->exact_empties + 1); empties <= first;
         empties++) {
        Sample *sample = training_sample(training, number, empties);
        Sample next = *training_sample(training, number, empties - 1);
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
