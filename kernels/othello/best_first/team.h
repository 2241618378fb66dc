/* A team works on one position, and its threads take the moves in turn. On a GPU it is eight
 * threads of a warp, since one alone would keep a whole ply waiting. On a CPU it is one thread. */
#pragma once

#include "kernels/othello/portable.h"

enum { GPU_TEAM = 8 };

#ifdef __CUDA_ARCH__
enum { TEAM = GPU_TEAM, TEAM_HELD = 4 }; /* a thread holds up to so many moves, in registers */
#define TEAM_LANE ((int)threadIdx.x % TEAM)
#define TEAM_MASK (((1u << TEAM) - 1) << (threadIdx.x % 32 - TEAM_LANE))
#define TEAM_REDUCE(value, combine)                                                                \
    UNROLLED for (int distance = 1; distance < TEAM; distance *= 2) {                              \
        auto other = __shfl_xor_sync(TEAM_MASK, value, distance);                                  \
        value = combine;                                                                           \
    }
#define team_first(value) __shfl_sync(TEAM_MASK, value, 0, TEAM)
/* For each of `count` moves that this thread holds: its place in the thread's arrays. */
#define EACH_HELD(held, count)                                                                     \
    UNROLLED for (int held = 0; held < TEAM_HELD; held++) if (team_move(held) < (count))
#else
enum { TEAM = 1, TEAM_HELD = 64, TEAM_LANE = 0 };
#define TEAM_REDUCE(value, combine)
#define team_first(value) (value)
#define EACH_HELD(held, count) for (int(held) = 0; (held) < (count); (held)++)
#endif

/* The number of a move that this thread holds. */
PORTABLE int team_move(int held) {
    return held * TEAM + TEAM_LANE;
}

PORTABLE float team_sum(float value) {
    TEAM_REDUCE(value, value + other)
    return value;
}

PORTABLE uint32_t team_total(uint32_t value) {
    TEAM_REDUCE(value, value + other)
    return value;
}

PORTABLE float team_most(float value) {
    TEAM_REDUCE(value, fmaxf(value, other))
    return value;
}

PORTABLE int team_largest(int value) {
    TEAM_REDUCE(value, larger(value, other))
    return value;
}

/* Adds an amount below 128 once, and tells the whole team what was there before. */
PORTABLE int team_add(int *place, int amount) {
    return team_first(shared_add_together(place, TEAM_LANE ? 0 : amount));
}

/* A move's value, from the thread that holds it. Each thread may ask for another. */
PORTABLE float team_fetch(const float *values, int move) {
#ifdef __CUDA_ARCH__
    float value = 0;
    UNROLLED
    for (int held = 0; held < TEAM_HELD; held++) {
        float read = __shfl_sync(TEAM_MASK, values[held], move % TEAM, TEAM);
        value = held == move / TEAM ? read : value;
    }
    return value;
#else
    return values[move];
#endif
}

/* The bit of the move with this number. */
PORTABLE int bits_nth(Bits moves, int number) {
    int square = 0;
    UNROLLED
    for (int width = 32; width; width /= 2) {
        int below = bits_count(moves & (((Bits)1 << width) - 1));
        if (number >= below)
            number -= below, square += width, moves >>= width;
    }
    return square;
}
