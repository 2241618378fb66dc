/* Othello played square by square on a grid, sharing no code with the bitboards. */
#pragma once

#include "boards/position.h"
#include "tests/support/suite.h"

enum { ORACLE_SIZES = 16 };

typedef struct {
    int width, height;
    Color mover, cells[BOARD_MAX_SIDE][BOARD_MAX_SIDE]; /* by row, then column */
} Grid;

/* The start on board `size`, from 0 (4x4) to ORACLE_SIZES - 1 (10x10). */
Grid oracle_start(int size);
/* Any discs anywhere. Long runs and full edges are far commoner than in games. */
Grid oracle_scatter(int size, uint64_t *seed);

/* Plays a square for the mover. False, with nothing changed, if it is illegal. */
bool oracle_play(Grid *grid, int column, int row);
Grid oracle_passed(Grid grid);
bool oracle_can_move(const Grid *grid);
/* For the mover, with empty squares going to the winner. */
int oracle_score(const Grid *grid);
uint64_t oracle_perft(const Grid *grid, int depth);

Position oracle_position(const Grid *grid);

/* Calls `check` on every position of some random games, and on scattered ones, of every size. */
void oracle_visit(void (*check)(const Grid *grid));
