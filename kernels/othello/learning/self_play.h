/* The games that the network learns from, which all move in step. A label blends the best-first
 * search's value with the next label, as in TD(lambda), unless the move between was a random one.
 */
#pragma once

#include "kernels/othello/best_first/steps.h"
#include "kernels/othello/learning/kernels.h"

enum { WELL_AHEAD = 8 * TWIG_UNIT, LATE_EMPTIES = 24 };

PORTABLE Example *game_example(const Learning *learning, int game, int empties) {
    return learning->examples + (size_t)(learning->first_game + game) * GAME_EXAMPLES + empties - 1;
}

PORTABLE Board board_mirrored(Board board) {
    Board image = {window_reverse_rows(board.mine), window_reverse_rows(board.theirs)};
    return image;
}

PORTABLE void self_play_begin(const Learning *learning, int game) {
    Board start = {0x0000000810000000, 0x0000001008000000};
    learning->growth.stops[game] = stop_of(start, 0, 0);
}

/* A game's value for its mover, from the last round. */
PORTABLE int game_value(Stop stop) {
    return stop.role == STOP_IDLE ? stop.bar : -stop.report.twig.value;
}

/* A position with few moves gets more leaves, for about as many evaluations. */
PORTABLE void self_play_ask(const Learning *learning, int game) {
    Stop stop = learning->growth.stops[game];
    float moves = fminf(10, 1 + (float)learning->empties / 2.5f);
    learning->growth.stops[game] =
        stop_of(stop.board, learning->quota * 10 / moves, game_value(stop));
    if (game)
        return;
    memset(learning->growth.counts, 0, sizeof(GrowthCounts));
    learning->growth.counts->size[0] = learning->games;
}

/* Both sides stray in the opening, and later now and then, since a search meets bad positions too.
 * In three games of four, so does a side that is well ahead, which keeps them as close as people's.
 */
PORTABLE bool game_strays(const Learning *learning, int game, int value, uint64_t *chance) {
    uint64_t style = scrambled(learning->seed + (uint64_t)(learning->first_game + game));
    *chance = scrambled(style + (uint64_t)learning->empties);
    int random_plies = 2 + (int)random_below(&style, 10);
    uint32_t whim = 8u << random_below(&style, 4);
    bool yields = random_below(&style, 4) && learning->empties > LATE_EMPTIES && value > WELL_AHEAD;
    return learning->empties > GAME_EXAMPLES - random_plies ||
           !random_below(chance, yields ? 3 : whim);
}

PORTABLE void game_blend_labels(const Learning *learning, int game) {
    for (int empties = 2; empties <= GAME_EXAMPLES; empties++) {
        Example *example = game_example(learning, game, empties);
        const Example *next = example - 1;
        if (example->bond && next->board.mine)
            example->label =
                (int16_t)rintf((1 - learning->hindsight) * (float)example->label +
                               learning->hindsight * (float)(example->bond * next->label));
    }
}

/* Needs:   a team, and a round on the game's position.
 * Leaves:  the position is an example, and the game has gone on by a move. After the last, its
 *          labels are blended. */
PORTABLE void self_play_move(const Learning *learning, const Setting *setting, int game) {
    Stop stop = learning->growth.stops[game];
    Bud bud = bud_of(stop.board);
    int value = bud.passed ? -game_value(stop) : game_value(stop);
    int best = best_first_best_move(&learning->growth.table, stop.board, bud), square = best;
    if (TEAM_LANE)
        return;
    Example example = {{0, 0}, 0, {0, 0}, 0};
    if (bud.moves) {
        uint64_t chance;
        if (game_strays(learning, game, value, &chance) || best < 0)
            square =
                bits_nth(bud.moves, (int)random_below(&chance, (uint32_t)bits_count(bud.moves)));
        Board next = board_play(bud.board, square), image = board_mirrored(bud.board);
        learning->growth.stops[game] = stop_of(next, 0, -value);
        if (best >= 0 && stop.role != STOP_IDLE)
            example.board = bud.board;
        example.label = (int16_t)value;
        example.patterns[0] = (int16_t)evaluate_finely(setting, bud.board, bud.moves);
        example.patterns[1] =
            (int16_t)evaluate_finely(setting, image, window_reverse_rows(bud.moves));
        example.bond = (int16_t)(square != best ? 0 : bud_of(next).passed ? 1 : -1);
    }
    *game_example(learning, game, learning->empties) = example;
    if (learning->empties == 1)
        game_blend_labels(learning, game);
}
