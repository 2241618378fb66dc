/* The evaluation's weights for one size of board, as kernels receive them. */
#pragma once

#include <stdint.h>

/* Where each pattern's table starts within a stage. A pattern of n squares has 3^n weights. */
enum {
    WEIGHTS_EDGE = 0,                            /* an edge and the two squares inside its ends */
    WEIGHTS_WING = WEIGHTS_EDGE + 59049,         /* an edge's corners and its middle, two deep */
    WEIGHTS_BLOCK = WEIGHTS_WING + 59049,        /* 5x2 from a corner */
    WEIGHTS_CORNER = WEIGHTS_BLOCK + 59049,      /* 3x3 from a corner */
    WEIGHTS_ROWS = WEIGHTS_CORNER + 19683,       /* the second, third and fourth rows */
    WEIGHTS_DIAGONALS = WEIGHTS_ROWS + 3 * 6561, /* of 4 to 8 squares */
    WEIGHTS_MOBILITY = WEIGHTS_DIAGONALS + 81 + 243 + 729 + 2187 + 6561,
    WEIGHTS_EMPTIES = WEIGHTS_MOBILITY + 16 * 16,
    WEIGHTS_PER_STAGE = WEIGHTS_EMPTIES + 100,
};

enum {
    WEIGHT_UNIT = 8,     /* weights and guesses count eighths of a disc */
    TERNARY_SIZE = 1024, /* ten bits */
};

typedef struct {
    int width, height;
    /* The game is cut into stages / 2 equal parts, each with one stage for odd numbers of empty
     * squares and one for even. */
    int stages;
    const int8_t *weights;   /* stages * WEIGHTS_PER_STAGE */
    const uint16_t *ternary; /* ternary[b] has the binary digits of b, read in base 3 */
} Model;
