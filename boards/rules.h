/* The rules of Othello on bitboards, written once for host and device.
 *
 * A file that includes this gets one of two layouts. The narrow one holds boards up to 8x8 in 64
 * bits, eight to a row. With BOARD_WIDE=1 it is 128 bits, ten to a row, and holds every board.
 * A smaller board lies in the top left corner and is described by the set of its squares. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static __host__ __device__ __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline))
#endif

#ifndef BOARD_WIDE
#define BOARD_WIDE 0
#endif

#if BOARD_WIDE
typedef unsigned __int128 Bits;
#define BOARD_STRIDE 10
#define BITS_COLUMN ((((Bits)1 << 100) - 1) / 1023)
#define SIZED(name) name##_wide
#else
typedef uint64_t Bits;
#define BOARD_STRIDE 8
#define BITS_COLUMN ((Bits)0x0101010101010101)
#define SIZED(name) name##_narrow
#endif

/* Every column but the first and the last: a run of discs along a row cannot include those. */
#define BITS_INNER (BITS_COLUMN * ((1 << (BOARD_STRIDE - 1)) - 2))

/* The discs of the side to move and of its opponent. */
typedef struct {
    Bits mine, theirs;
} Board;

PORTABLE int word_count(uint64_t word) {
#ifdef __CUDA_ARCH__
    return __popcll(word);
#else
    return __builtin_popcountll(word);
#endif
}

PORTABLE int word_first(uint64_t word) {
#ifdef __CUDA_ARCH__
    return __ffsll((long long)word) - 1;
#else
    return __builtin_ctzll(word);
#endif
}

PORTABLE int bits_count(Bits bits) {
#if BOARD_WIDE
    return word_count((uint64_t)bits) + word_count((uint64_t)(bits >> 64));
#else
    return word_count(bits);
#endif
}

/* The index of the lowest bit of a set that is not empty. */
PORTABLE int bits_first(Bits bits) {
#if BOARD_WIDE
    return (uint64_t)bits ? word_first((uint64_t)bits) : 64 + word_first((uint64_t)(bits >> 64));
#else
    return word_first(bits);
#endif
}

PORTABLE Bits bits_lowest(Bits bits) {
    return bits & (0 - bits);
}

PORTABLE Bits bits_shift(Bits bits, int by) {
    return by > 0 ? bits << by : bits >> -by;
}

/* The squares of a board that is `width` by `height`. */
PORTABLE Bits bits_rectangle(int width, int height) {
    return (BITS_COLUMN >> BOARD_STRIDE * (BOARD_STRIDE - height)) * ((1u << width) - 1);
}

/* The unbroken runs of `through` that start one step from `from`. */
PORTABLE Bits bits_run(Bits from, Bits through, int step) {
    Bits pairs = through & bits_shift(through, step);
    Bits run = through & bits_shift(from, step);
    run |= through & bits_shift(run, step);
    for (int length = 2; length < BOARD_STRIDE - 2; length += 2)
        run |= pairs & bits_shift(run, 2 * step);
    return run;
}

PORTABLE Bits line_ends(Bits mine, Bits theirs, int step) {
    return bits_shift(bits_run(mine, theirs, step), step) |
           bits_shift(bits_run(mine, theirs, -step), -step);
}

PORTABLE Bits line_flips(Bits move, Bits mine, Bits theirs, int step) {
    Bits ahead = bits_run(move, theirs, step), behind = bits_run(move, theirs, -step);
    return (bits_shift(ahead, step) & mine ? ahead : 0) |
           (bits_shift(behind, -step) & mine ? behind : 0);
}

PORTABLE Bits board_empty(Board board, Bits squares) {
    return squares & ~(board.mine | board.theirs);
}

PORTABLE Bits board_moves(Board board, Bits squares) {
    Bits inner = board.theirs & BITS_INNER;
    return (line_ends(board.mine, inner, 1) | line_ends(board.mine, inner, BOARD_STRIDE - 1) |
            line_ends(board.mine, inner, BOARD_STRIDE + 1) |
            line_ends(board.mine, board.theirs, BOARD_STRIDE)) &
           board_empty(board, squares);
}

/* The discs that a move on the one empty square in `move` turns. */
PORTABLE Bits board_flips(Board board, Bits move) {
    Bits inner = board.theirs & BITS_INNER;
    return line_flips(move, board.mine, inner, 1) |
           line_flips(move, board.mine, inner, BOARD_STRIDE - 1) |
           line_flips(move, board.mine, inner, BOARD_STRIDE + 1) |
           line_flips(move, board.mine, board.theirs, BOARD_STRIDE);
}

/* The board as the opponent finds it once `move` has turned `flips`. */
PORTABLE Board board_after(Board board, Bits move, Bits flips) {
    Board next = {board.theirs ^ flips, board.mine ^ flips ^ move};
    return next;
}

PORTABLE Board board_play(Board board, Bits move) {
    return board_after(board, move, board_flips(board, move));
}

PORTABLE Board board_pass(Board board) {
    return board_after(board, 0, 0);
}

/* The mover's final disc difference on a board of `area` squares. Empty ones go to the winner. */
PORTABLE int board_score(Board board, int area) {
    int mine = bits_count(board.mine), theirs = bits_count(board.theirs);
    return mine > theirs ? area - 2 * theirs : mine < theirs ? 2 * mine - area : 0;
}
