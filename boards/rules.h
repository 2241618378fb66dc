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

#define BITS_TOP ((int)sizeof(Bits) * 8 - 1)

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

PORTABLE int word_last(uint64_t word) {
#ifdef __CUDA_ARCH__
    return 63 - __clzll((long long)word);
#else
    return 63 - __builtin_clzll(word);
#endif
}

/* The index of its highest bit. */
PORTABLE int bits_last(Bits bits) {
#if BOARD_WIDE
    return bits >> 64 ? 64 + word_last((uint64_t)(bits >> 64)) : word_last((uint64_t)bits);
#else
    return word_last(bits);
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

/* The squares 1, 2, 3... steps up from bit 0, and as many down from the top bit. */
PORTABLE Bits bits_ray(int step) {
    int stride = step > 0 ? step : -step, reach = stride * (BOARD_STRIDE - 1);
    Bits dots = (((Bits)1 << reach) - 1) / (((Bits)1 << stride) - 1);
    return step > 0 ? dots << stride : dots << (BITS_TOP - reach);
}

/* The discs turned along one line: those before the first square that is not the opponent's, if
 * that square is the mover's. */
PORTABLE Bits flips_up(int square, Bits mine, Bits theirs, int step) {
    Bits ray = bits_ray(step) << square;
    Bits end = bits_lowest(ray & ~theirs) & mine;
    return end ? (end - 1) & ray : 0;
}

PORTABLE Bits flips_down(int square, Bits mine, Bits theirs, int step) {
    Bits ray = bits_ray(-step) >> (BITS_TOP - square);
    Bits end = (Bits)1 << bits_last((ray & ~theirs) | 1) & ray & mine;
    return (0 - 2 * end) & ray;
}

PORTABLE Bits flips_upwards(int square, Bits mine, Bits theirs) {
    Bits inner = theirs & BITS_INNER;
    return flips_up(square, mine, inner, 1) | flips_up(square, mine, inner, BOARD_STRIDE - 1) |
           flips_up(square, mine, inner, BOARD_STRIDE + 1) |
           flips_up(square, mine, theirs, BOARD_STRIDE);
}

PORTABLE Bits flips_downwards(int square, Bits mine, Bits theirs) {
#if defined(__CUDA_ARCH__) && !BOARD_WIDE
    /* A GPU turns the board round faster than it finds a highest bit. */
    return __brevll(flips_upwards(BITS_TOP - square, __brevll(mine), __brevll(theirs)));
#else
    Bits inner = theirs & BITS_INNER;
    return flips_down(square, mine, inner, 1) | flips_down(square, mine, inner, BOARD_STRIDE - 1) |
           flips_down(square, mine, inner, BOARD_STRIDE + 1) |
           flips_down(square, mine, theirs, BOARD_STRIDE);
#endif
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

/* The discs that a move on an empty square turns. */
PORTABLE Bits board_flips(Board board, int square) {
    return flips_upwards(square, board.mine, board.theirs) |
           flips_downwards(square, board.mine, board.theirs);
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
