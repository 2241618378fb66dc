/* Between an 8x8 position and the two words that kernels hold it in. */
#pragma once

#include "boards/position.h"
#include "kernels/othello/setting.h"

static inline Board board_of(const Position *position) {
    return board_of_squares(position->discs[position->mover],
                            position->discs[color_other(position->mover)]);
}

/* With Black to move. */
static inline Position position_of(Board board) {
    Position position = {.mover = BLACK, .width = 8, .height = 8};
    for (Bits discs = board.mine | board.theirs; discs; discs &= discs - 1)
        position_put(&position, square_of_bit(bits_first(discs)),
                     board.mine >> bits_first(discs) & 1 ? BLACK : WHITE);
    return position;
}
