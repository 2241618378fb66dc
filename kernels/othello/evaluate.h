/* The pattern evaluation: a sum of weights, each picked by the discs on a line or near a corner.
 *
 * Every board is looked at through an 8x8 window that has one of its corners at the top left, so
 * one set of patterns serves every size. Squares that a small board lacks read as empty. */
#pragma once

#include "kernels/othello/bounds.h"
#include "kernels/othello/setting.h"

enum { FEATURES_PER_CORNER = 13, FEATURES = 4 * FEATURES_PER_CORNER + 2 };

PORTABLE uint64_t window_swap(uint64_t window, uint64_t mask, int distance) {
    uint64_t differing = (window ^ window >> distance) & mask;
    return window ^ differing ^ differing << distance;
}

PORTABLE uint64_t window_transpose(uint64_t window) {
    window = window_swap(window, 0x00aa00aa00aa00aa, 7);
    window = window_swap(window, 0x0000cccc0000cccc, 14);
    return window_swap(window, 0x00000000f0f0f0f0, 28);
}

PORTABLE uint64_t window_reverse_rows(uint64_t window) {
#ifdef __CUDA_ARCH__
    return (uint64_t)__byte_perm((uint32_t)window, 0, 0x0123) << 32 |
           __byte_perm((uint32_t)(window >> 32), 0, 0x0123);
#else
    return __builtin_bswap64(window);
#endif
}

PORTABLE uint64_t window_reverse_columns(uint64_t window) {
#ifdef __CUDA_ARCH__
    return window_reverse_rows(__brevll(window));
#else
    window = window_swap(window, 0x5555555555555555, 1);
    window = window_swap(window, 0x3333333333333333, 2);
    return window_swap(window, 0x0f0f0f0f0f0f0f0f, 4);
#endif
}

/* The window whose top left is the board's right or left, bottom or top corner. */
PORTABLE uint64_t window_at(const Model *model, Bits bits, bool right, bool bottom,
                            bool transposed) {
    int width = smaller(model->width, 8), height = smaller(model->height, 8);
#if BOARD_WIDE
    bits >>= (right ? model->width - width : 0) + (bottom ? model->height - height : 0) * 10;
    uint64_t window = 0;
    UNROLLED
    for (int row = 0; row < 8; row++)
        window |= (uint64_t)(bits >> 10 * row & 255) << 8 * row;
#else
    uint64_t window = bits;
#endif
    if (transposed)
        window = window_transpose(window);
    if (transposed ? bottom : right)
        window = window_reverse_columns(window) >> (8 - (transposed ? height : width));
    if (transposed ? right : bottom)
        window = window_reverse_rows(window) >> 8 * (8 - (transposed ? width : height));
    return window;
}

/* The squares of pattern 0 to 11 in a window, as the low bits of a number. */
PORTABLE uint32_t pattern_bits(uint64_t window, int pattern) {
    uint32_t low = (uint32_t)window;
    if (pattern == 0)
        return (low & 0xff) | (low >> 1 & 0x100) | (low >> 5 & 0x200);
    if (pattern == 1)
        return (low & 1) | (low >> 1 & 0x1e) | (low >> 2 & 0x20) | (low >> 4 & 0x3c0);
    if (pattern == 2)
        return (low & 0x1f) | (low >> 3 & 0x3e0);
    if (pattern == 3)
        return (low & 7) | (low >> 5 & 0x38) | (low >> 10 & 0x1c0);
    if (pattern < 7)
        return low >> 8 * (pattern - 3) & 0xff;
    return diagonal_byte(window & (uint64_t)0x0102040810204080 >> 8 * (11 - pattern));
}

PORTABLE int pattern_table(int pattern) {
    if (pattern < 4)
        return pattern * WEIGHTS_WING;
    if (pattern < 7)
        return WEIGHTS_ROWS + (pattern - 4) * 6561;
    return WEIGHTS_DIAGONALS + (pattern > 7) * 81 + (pattern > 8) * 243 + (pattern > 9) * 729 +
           (pattern > 10) * 2187;
}

PORTABLE int pattern_feature(const Model *model, uint64_t mine, uint64_t theirs, int pattern) {
    return pattern_table(pattern) + READ_ONLY(model->ternary + pattern_bits(mine, pattern)) +
           2 * READ_ONLY(model->ternary + pattern_bits(theirs, pattern));
}

/* Lists the weights that count for a board whose mover has `moves`. Returns where their stage
 * starts. */
PORTABLE int evaluate_features(const Setting *setting, Board board, Bits moves,
                               int features[FEATURES]) {
    const Model *model = &setting->model;
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        bool right = corner & 1, bottom = corner >> 1, turned = right != bottom;
        int *found = features + corner * FEATURES_PER_CORNER;
        uint64_t mine = window_at(model, board.mine, right, bottom, turned);
        uint64_t theirs = window_at(model, board.theirs, right, bottom, turned);
        UNROLLED
        for (int pattern = 0; pattern < 12; pattern++)
            found[pattern] = pattern_feature(model, mine, theirs, pattern);
        /* The block is the one pattern that is not its own mirror image. */
        found[12] = pattern_feature(model, window_at(model, board.mine, right, bottom, !turned),
                                    window_at(model, board.theirs, right, bottom, !turned), 2);
    }
    int replies = bits_count(board_moves(board_pass(board), setting->squares));
    int empties = setting_empties(setting, board);
    features[FEATURES - 2] =
        WEIGHTS_MOBILITY + 16 * smaller(bits_count(moves), 15) + smaller(replies, 15);
    features[FEATURES - 1] = WEIGHTS_EMPTIES + empties;
    return (empties * (model->stages / 2) / setting->area * 2 + (empties & 1)) * WEIGHTS_PER_STAGE;
}

/* The expected final score, in WEIGHT_UNITs, for a mover who has `moves`, which are not none. */
PORTABLE int evaluate_finely(const Setting *setting, Board board, Bits moves) {
    int features[FEATURES], sum = 0;
    const int8_t *weights =
        setting->model.weights + evaluate_features(setting, board, moves, features);
    UNROLLED
    for (int i = 0; i < FEATURES; i++)
        sum += READ_ONLY(weights + features[i]);
    int limit = (setting->area - 1) * WEIGHT_UNIT;
    return clamped(sum, -limit, limit);
}

PORTABLE int evaluate(const Setting *setting, Board board, Bits moves) {
    return whole_discs(evaluate_finely(setting, board, moves));
}
