/* What a search knows of the board it plays on, in the layout that this file is compiled for. */
#pragma once

#include "kernels/othello/model.h"
#include "kernels/othello/portable.h"

typedef struct {
    Model model;
    int area;
    Bits squares, corners;
    Bits diagonal_to_corners; /* the X-squares, which give corners away */
    Bits left, top;           /* halves of the board */
} Setting;

PORTABLE Bits rectangle_corners(int width, int height) {
    Bits ends = 1u | 1u << (width - 1);
    return ends | ends << BOARD_STRIDE * (height - 1);
}

PORTABLE Setting setting_of(Model model) {
    Setting setting;
    setting.model = model;
    setting.area = model.width * model.height;
    setting.squares = bits_rectangle(model.width, model.height);
    setting.corners = rectangle_corners(model.width, model.height);
    setting.diagonal_to_corners = rectangle_corners(model.width - 2, model.height - 2)
                                  << (BOARD_STRIDE + 1);
    setting.left = bits_rectangle(model.width / 2, BOARD_STRIDE);
    setting.top = bits_rectangle(BOARD_STRIDE, model.height / 2);
    return setting;
}

/* The quarter of the board that holds the one square in `move`. */
PORTABLE Bits setting_quarter(const Setting *setting, Bits move) {
    return (move & setting->left ? setting->left : ~setting->left) &
           (move & setting->top ? setting->top : ~setting->top);
}

/* The quarters with an odd number of empty squares. Whoever moves there first tends to move last.
 */
PORTABLE Bits setting_odd_quarters(const Setting *setting, Board board) {
    Bits empty = board_empty(board, setting->squares), odd = 0;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        Bits quarter =
            (i & 1 ? setting->left : ~setting->left) & (i & 2 ? setting->top : ~setting->top);
        odd |= bits_count(empty & quarter) & 1 ? quarter : 0;
    }
    return odd;
}

PORTABLE int setting_empties(const Setting *setting, Board board) {
    return setting->area - bits_count(board.mine | board.theirs);
}

/* Between this layout and the squares of boards/position.h, which lie ten to a row. */
PORTABLE int square_of_bit(int bit) {
    return bit + bit / BOARD_STRIDE * (10 - BOARD_STRIDE);
}

PORTABLE int bit_of_square(int square) {
    return square - square / 10 * (10 - BOARD_STRIDE);
}

PORTABLE Bits bits_of_squares(unsigned __int128 squares) {
    Bits bits = 0;
    for (int row = 0; row < BOARD_STRIDE; row++)
        bits |= (Bits)(squares >> 10 * row & 1023) << BOARD_STRIDE * row;
    return bits;
}

PORTABLE Board board_of_squares(unsigned __int128 mine, unsigned __int128 theirs) {
    Board board = {bits_of_squares(mine), bits_of_squares(theirs)};
    return board;
}
