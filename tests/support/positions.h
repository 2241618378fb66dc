/* Othello positions of our own, for tests and benchmarks. */
#pragma once

#include "boards/position.h"

/* A position with `empties` empty squares reached by random play. Its mover may have to pass. */
Position positions_random(int width, int height, int empties, uint64_t *seed);

/* One on 8x8 that the engine reached against itself from a balanced opening, so that it is close
 * and hard, as in a real game. Its mover has a move. */
Position positions_played(int empties, uint64_t *seed);
