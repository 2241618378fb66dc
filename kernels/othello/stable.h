/* Discs that can never be turned, which put a ceiling on the opponent's score. */
#pragma once

#include "kernels/othello/setting.h"

/* The squares whose neighbour `step` away is in `bits`, without wrapping round a row's end. */
PORTABLE Bits bits_beside(Bits bits, int step) {
    int across = (step + 2 * BOARD_STRIDE + 1) % BOARD_STRIDE - 1;
    Bits wrapped = across > 0 ? BITS_COLUMN << (BOARD_STRIDE - 1) : across < 0 ? BITS_COLUMN : 0;
    return bits_shift(bits, -step) & ~wrapped;
}

/* The squares from which an empty one is seen when looking along `step`. */
PORTABLE Bits seeing_empty(Bits empty, Bits squares, int step) {
    Bits open = squares & bits_beside(squares, step);
    UNROLLED
    for (int reach = 1; reach < BOARD_STRIDE; reach *= 2) {
        empty |= open & bits_shift(empty, -step * reach);
        open &= bits_shift(open, -step * reach);
    }
    return empty;
}

PORTABLE int axis_step(int axis) {
    return axis ? BOARD_STRIDE - 2 + axis : 1;
}

/* Some of the opponent's stable discs: those that, along each of the four axes, lie on a full line
 * or next to the rim or to another stable disc. */
PORTABLE Bits stable_discs(const Setting *setting, Board board) {
    Bits squares = setting->squares, empty = board_empty(board, squares), safe[4];
    UNROLLED
    for (int axis = 0; axis < 4; axis++) {
        int step = axis_step(axis);
        safe[axis] = ~(seeing_empty(empty, squares, step) | seeing_empty(empty, squares, -step)) |
                     ~(bits_beside(squares, step) & bits_beside(squares, -step));
    }
    for (Bits stable = 0;;) {
        Bits found = board.theirs;
        /* A shift that wraps lands on the rim, which is safe along that axis anyway. */
        UNROLLED
        for (int axis = 0; axis < 4; axis++)
            found &= safe[axis] | stable << axis_step(axis) | stable >> axis_step(axis);
        if (found == stable)
            return stable;
        stable = found;
    }
}

/* A score that the mover cannot pass. It is only worked out if it might come below `beta`. */
PORTABLE int stable_ceiling(const Setting *setting, Board board, int beta) {
    if (setting->area - 2 * bits_count(board.theirs) >= beta)
        return setting->area;
    return setting->area - 2 * bits_count(stable_discs(setting, board));
}
