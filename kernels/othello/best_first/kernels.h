/* The kernels of the best-first search of an 8x8 board, and their CPU twins. */
#pragma once

#include "boards/rules.h"
#include "kernels/othello/entry.h"
#include "kernels/othello/model.h"

enum {
    GROWTH_MAX_PLIES = 63,
    GROWTH_LINE = GROWTH_MAX_PLIES,
    TWIG_UNIT = 64, /* a twig's value counts these parts of a disc */
    TWIG_OPEN = 63,
    STOP_BITS = 24,
    STAMP_BITS = 22,
};

/* What is known of a move. */
typedef struct {
    int32_t value : 14; /* for whoever makes it */
    uint32_t work : 12; /* the size of its tree, as a small floating-point number */
    uint32_t open : 6;  /* how far the value rests on guesses, not on ended games: to TWIG_OPEN */
} Twig;

typedef enum { STOP_IDLE, STOP_INNER, STOP_LEAF, STOP_REPEAT } StopRole;

/* What a stop is told on the way down, and where it leads. */
typedef struct {
    float quota;     /* how many leaves to expand below it */
    int32_t first;   /* its first child; or sprout, if it is a leaf; or the stop that it repeats */
    uint32_t chosen; /* a bit for each of its moves that has a child */
} StopOrders;

/* What it reports on the way up, unless it is idle or a repeat. */
typedef struct {
    Twig twig; /* of the move that led here */
    int32_t sprouts, leaves;
} StopReport;

/* A position that a round passes through. Each ply's follow the last's. */
typedef struct __attribute__((aligned(16))) {
    Board board; /* before any forced pass */
    union {
        StopOrders orders;
        StopReport report;
    };
    int16_t bar;   /* the value at which it would just matter to the root, in TWIG_UNITs */
    uint8_t count; /* of its moves, or of its opponent's if `passed` */
    uint8_t role : 7, passed : 1;
} Stop;

/* A move of a leaf: first what to evaluate, and then the result. */
typedef union {
    uint32_t order; /* the leaf's stop << 6 | the move's bit */
    Twig twig;
} Sprout;

/* Zeroed before each round, but for the size of ply 0. */
typedef struct __attribute__((aligned(32))) {
    int size[GROWTH_MAX_PLIES + 1]; /* stops that parents asked for, in each ply */
    int sprouts;                    /* that leaves asked for */
    int short_lines;                /* not 0 if a line was cut off above the end of `full_plies` */
    int8_t line[GROWTH_LINE], line_length; /* bits, without passes */
} GrowthCounts;

/* The constants of the best-first search. Lengths are in discs. */
typedef struct {
    /* A move's weight, which is the part of its position's tree that it deserves. */
    float spread; /* it falls by e for a move this far behind the best... */
    float late;   /* ...and this many times further late in the game */
    float settle; /* the spread shrinks with the size of the move's tree, to this power */
    float tail;   /* far behind, the weight falls as this power */
    float
        narrow; /* the spread's logarithm falls by up to this where the mover is above the bar... */
    float widen;   /* ...and grows by up to this below it */
    float reach;   /* the distance from the bar that gives half of either */
    float hope;    /* each disc that the best lacks to the bar puts all so many behind */
    float closing; /* the weight goes with the move's openness, to this power */
    /* Its quota. */
    float lag;   /* how much of the tree so far is made up for, where it is not shared by weight */
    float least; /* a smaller quota goes to the others */
    float cap;   /* the most, as a multiple of its tree's size */
    float spill; /* the part of what is cut off by that which the others get */
    /* A position's value, which is a mean over its moves. */
    float soft;        /* a move this far behind the best counts e times less... */
    float soft_settle; /* ...which shrinks with the size of the best's tree, to this power */
    float trust;       /* and it counts by the size of its own, to this power */
    float bonus;       /* for having a choice */
    float prior;       /* the part of the position's first value that stays... */
    float fade;        /* ...divided by the size of its tree, to this power */
    float tempo;       /* added to the evaluation for the side to move */
} Temper;

/* Everything that a launch needs. The pointers are to the device's memory. */
typedef struct {
    Model model;
    const struct Network *network;
    TranspositionTable table;
    Temper temper;
    int full_plies; /* in which every move is followed */
    uint32_t stamp; /* counts the rounds since `claims` was cleared, from 1, in STAMP_BITS */
    int max_stops, max_sprouts, claim_count;
    GrowthCounts *counts;
    Stop *stops;
    Sprout *sprouts;
    uint64_t *claims; /* a hash table of stops for odd plies and one for even, to find repeats */
} Growth;

typedef enum {
    GROWTH_SHARE,    /* down the tree, a ply at a time, from the stops of ply 0 */
    GROWTH_EVALUATE, /* every move of the leaves that this reached */
    GROWTH_BACK_UP,  /* up again */
    GROWTH_FOLLOW,   /* the best line from stop 0 */
} GrowthStep;

typedef struct {
    void (*load)(void); /* spares each kernel's first launch the time of loading it */
    /* Only starts the work on a GPU, which has `units` multiprocessors. A CPU has threads. */
    void (*launch)(GrowthStep step, const Growth *growth, int units);
} GrowthKernels;

#ifdef __cplusplus
extern "C" {
#endif
extern const GrowthKernels growth_cpu;
extern const GrowthKernels growth_gpu; /* with WARPWALK_CUDA */
#ifdef __cplusplus
}
#endif
