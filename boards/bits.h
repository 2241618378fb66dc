/* Sets of squares as bits, on host and device.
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

#define EACH_BYTE(value) (0x01010101u * (value))

/* A diagonal of an 8x8 board has one square in each column, so adding up the rows gathers it. */
PORTABLE uint32_t diagonal_byte(uint64_t diagonal) {
    return EACH_BYTE((uint32_t)diagonal | (uint32_t)(diagonal >> 32)) >> 24;
}
