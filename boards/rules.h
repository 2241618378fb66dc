/* The rules of Othello on bitboards, written once for host and device, and for both of the layouts
 * in boards/bits.h. */
#pragma once

#include "boards/flips.h"

/* The discs of the side to move and of its opponent. */
typedef struct {
    Bits mine, theirs;
} Board;

/* The unbroken runs of `through` that start one step from `from`. */
PORTABLE Bits bits_run(Bits from, Bits through, int step) {
    Bits pairs = through & bits_shift(through, step);
    Bits run = through & bits_shift(from, step);
    run |= through & bits_shift(run, step);
    run |= pairs & bits_shift(run, 2 * step);
    run |= pairs & bits_shift(run, 2 * step);
    if (BOARD_WIDE)
        run |= pairs & bits_shift(run, 2 * step);
    return run;
}

PORTABLE Bits line_ends(Bits mine, Bits theirs, int step) {
    return bits_shift(bits_run(mine, theirs, step), step) |
           bits_shift(bits_run(mine, theirs, -step), -step);
}

/* Along a row, one addition carries a bit to the end of each run. It leaves stray bits on
 * `inner`. */
PORTABLE Bits row_ends(Bits mine, Bits inner) {
    Bits up = inner + (inner & mine << 1);
#if defined(__CUDA_ARCH__) && !BOARD_WIDE
    return up | __brevll(__brevll(inner) + __brevll(inner & mine >> 1));
#else
    return up | bits_run(mine, inner, -1) >> 1;
#endif
}

PORTABLE Bits board_empty(Board board, Bits squares) {
    return squares & ~(board.mine | board.theirs);
}

PORTABLE Bits board_moves(Board board, Bits squares) {
    Bits inner = board.theirs & BITS_INNER;
    return (row_ends(board.mine, inner) | line_ends(board.mine, inner, BOARD_STRIDE - 1) |
            line_ends(board.mine, inner, BOARD_STRIDE + 1) |
            line_ends(board.mine, board.theirs, BOARD_STRIDE)) &
           board_empty(board, squares);
}

/* The discs that a move on an empty square turns. */
PORTABLE Bits board_flips(Board board, int square) {
    return flips_at(square, board.mine, board.theirs);
}

/* The board as the opponent finds it once `move` has turned `flips`. */
PORTABLE Board board_after(Board board, Bits move, Bits flips) {
    Board next = {board.theirs ^ flips, board.mine ^ flips ^ move};
    return next;
}

PORTABLE Board board_play(Board board, int square) {
    return board_after(board, (Bits)1 << square, board_flips(board, square));
}

PORTABLE Board board_pass(Board board) {
    return board_after(board, 0, 0);
}

/* The mover's final disc difference on a board of `area` squares. Empty ones go to the winner. */
PORTABLE int board_score(Board board, int area) {
    int mine = bits_count(board.mine), theirs = bits_count(board.theirs);
    return mine > theirs ? area - 2 * theirs : mine < theirs ? 2 * mine - area : 0;
}
