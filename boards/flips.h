/* The discs that a move turns, which is most of a search's time. */
#pragma once

#include "boards/bits.h"

#if BOARD_WIDE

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

PORTABLE Bits flips_both_ways(int square, Bits mine, Bits theirs, int step) {
    return flips_up(square, mine, theirs, step) | flips_down(square, mine, theirs, step);
}

PORTABLE Bits flips_at(int square, Bits mine, Bits theirs) {
    Bits inner = theirs & BITS_INNER;
    return flips_both_ways(square, mine, inner, 1) |
           flips_both_ways(square, mine, inner, BOARD_STRIDE - 1) |
           flips_both_ways(square, mine, inner, BOARD_STRIDE + 1) |
           flips_both_ways(square, mine, theirs, BOARD_STRIDE);
}

/* How many a move on the last empty square turns. */
PORTABLE int flips_last_count(int square, Bits mine) {
    return bits_count(flips_at(square, mine, ~mine));
}

#else

/* The four lines through a square are gathered into the four bytes of a 32-bit word, a GPU's own
 * size, and worked on together. From the lowest byte: row, falling and rising diagonal, column. */
typedef struct {
    int x, y;
    uint64_t falling, rising;
} Star;

PORTABLE uint64_t rows_lowered(uint64_t bits, int rows) {
    return bits << 8 * (rows > 0 ? rows : 0) >> 8 * (rows < 0 ? -rows : 0);
}

PORTABLE Star star_at(int square) {
    int x = square & 7, y = square >> 3;
    Star star = {x, y, rows_lowered(0x8040201008040201, y - x),
                 rows_lowered(0x0102040810204080, y + x - 7)};
    return star;
}

PORTABLE uint32_t star_gather(Star star, uint64_t bits) {
    uint32_t column = ((uint32_t)bits >> star.x & EACH_BYTE(1)) +
                      ((uint32_t)(bits >> 32) >> star.x & EACH_BYTE(1)) * 16;
    return (uint8_t)(bits >> 8 * star.y) + diagonal_byte(bits & star.falling) * 0x100 +
           diagonal_byte(bits & star.rising) * 0x10000 + (column * 0x01020408u & 0xff000000);
}

PORTABLE uint64_t in_every_row(uint32_t byte) {
    return (uint64_t)EACH_BYTE(byte) << 32 | EACH_BYTE(byte);
}

PORTABLE uint32_t half_column(uint32_t nibble, int x) {
    return (nibble * 0x00204081u & EACH_BYTE(1)) << x;
}

PORTABLE uint64_t star_scatter(Star star, uint32_t lines) {
    return (uint64_t)(lines & 255) << 8 * star.y | (in_every_row(lines >> 8 & 255) & star.falling) |
           (in_every_row(lines >> 16 & 255) & star.rising) |
           (uint64_t)half_column(lines >> 28, star.x) << 32 | half_column(lines >> 24 & 15, star.x);
}

/* The low seven bits of those bytes that hold a bit. None holds two. */
PORTABLE uint32_t bytes_marked(uint32_t marks) {
    uint32_t tops = (marks + EACH_BYTE(0x7f)) & EACH_BYTE(0x80);
    return tops - (tops >> 7);
}

PORTABLE uint32_t star_flips(Star star, uint32_t mine, uint32_t theirs) {
    uint32_t move = 0x010101u << star.x | 0x01000000u << star.y, inner = theirs & EACH_BYTE(0x7e);
    uint32_t carried = inner + (inner & move << 1), pairs = inner & inner >> 1;
    uint32_t down = inner & move >> 1;
    down |= inner & down >> 1;
    down |= pairs & down >> 2;
    down |= pairs & down >> 2;
    return (inner & ~carried & bytes_marked(carried & mine)) |
           (down & bytes_marked(down >> 1 & mine));
}

PORTABLE Bits flips_at(int square, Bits mine, Bits theirs) {
    Star star = star_at(square);
    return star_scatter(star, star_flips(star, star_gather(star, mine), star_gather(star, theirs)));
}

/* How many a move on the last empty square turns. */
PORTABLE int flips_last_count(int square, Bits mine) {
    Star star = star_at(square);
    uint32_t lines = star_gather(star, mine);
    return word_count(star_flips(star, lines, ~lines));
}

#endif
