/* Games for tests to work on. */
#pragma once

#include "boards/game_list.h"
#include "tests/support/suite.h"

/* A seeded game of up to `moves` random moves. It never ends in a pass. */
Game games_random(int width, int height, int moves, uint64_t *seed);

/* The games in `text`, of which there must be some. They last until the next call. */
const GameList *games_read(const char *text);
/* The only game in `text`, which must be sound. */
Game games_read_one(const char *text);

void games_assert_same_moves(const Game *a, const Game *b);
