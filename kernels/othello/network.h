/* A small neural network that corrects the pattern evaluation of an 8x8 board. It is all integers,
 * so every processor gives the same result.
 *
 * Each corner picks NETWORK_FEATURES embeddings. An embedding has lanes for its own corner and for
 * each of the next three round the board. The corners' sums are clipped and added up, and go with
 * the patterns' value through one hidden layer, which depends on the number of empty squares. */
#pragma once

#include "kernels/othello/evaluate.h"

enum {
    NETWORK_SHAPES = 8, /* features that lie in the three rows along the corner's edge */
    NETWORK_FEATURES = NETWORK_SHAPES + 2,
    NETWORK_LANES = 32,
    NETWORK_HIDDEN = 16,
    NETWORK_HEADS = 61,
};

/* A shape is a number with a digit for each of its squares. Where it is in base 6, an empty square
 * also tells which sides may play on it. */
enum { SENARY_SHAPES = 5, SHAPE_EDGE = 6 };

/* Where each feature's embeddings start. */
enum {
    EMBEDDINGS_COUNTS = 0,                              /* a quarter's moves and empty squares */
    EMBEDDINGS_BLOCKS = EMBEDDINGS_COUNTS + 6 * 6 * 17, /* 2x2 at a1, c1 and e1 */
    EMBEDDINGS_ARMS = EMBEDDINGS_BLOCKS + 3 * 1296,     /* a1 to e1, and d1 to h1 */
    EMBEDDINGS_CORNER = EMBEDDINGS_ARMS + 2 * 7776,     /* 3x3, and from here on in base 3 */
    EMBEDDINGS_ROWS = EMBEDDINGS_CORNER + 19683,        /* the edge, and the next row */
    EMBEDDINGS_DIAGONAL = EMBEDDINGS_ROWS + 2 * 6561,
    NETWORK_EMBEDDINGS = EMBEDDINGS_DIAGONAL + 6561,
};

/* What stands for 1. */
enum {
    LANE_ONE = 64,       /* a corner's lane is clipped to this */
    EMBEDDING_ZERO = 32, /* an embedding's bytes are below twice this, so four add up in a byte */
    INPUT_ONE = 4096,    /* in the hidden layer's inputs and weights */
    HIDDEN_ONE = INPUT_ONE * INPUT_ONE >> 16,
    OUTPUT_ONE = INPUT_ONE * HIDDEN_ONE,
    PATTERNS_ONE = 32 * WEIGHT_UNIT, /* the patterns' value that is an input of 1 */
    CORRECTION_ONE = 8 * WEIGHT_UNIT,
};

typedef struct __attribute__((aligned(8))) {
    int16_t start[NETWORK_LANES];
    int16_t weights[NETWORK_LANES + 1][NETWORK_HIDDEN]; /* the last for the patterns' value */
    int16_t bias[NETWORK_HIDDEN];
    int16_t of_hidden[NETWORK_HIDDEN], of_lanes[NETWORK_LANES]; /* the output's weights */
    int32_t of_patterns, output_bias;
} NetworkHead;

/* What the squares of a row add to each shape, by whether the row is read backwards, how far it
 * lies from the edge, and its bits. */
typedef struct __attribute__((aligned(16))) {
    uint16_t of[NETWORK_SHAPES];
} RowPlaces;

typedef struct {
    RowPlaces places[2][3][256];
} NetworkShapes;

/* Also the layout of its file, before compression. */
typedef struct __attribute__((aligned(64))) Network {
    uint8_t embeddings[NETWORK_EMBEDDINGS][4][NETWORK_LANES]; /* see network_byte */
    NetworkShapes shapes;
    NetworkHead heads[NETWORK_HEADS]; /* by empty squares */
} Network;

/* Bytes are added side by side in words, which on a CPU are whole vectors. */
#ifdef __CUDACC__
typedef uint64_t LaneWord;
typedef int HiddenSum; /* which wraps to 16 bits once, not after each addition */
#define SIDE_BY_SIDE UNROLLED
#else
typedef uint64_t LaneWord __attribute__((vector_size(NETWORK_LANES), may_alias));
typedef int16_t HiddenSum;
#define SIDE_BY_SIDE _Pragma("omp simd")
#endif

/* The first half of the lanes lie in the even bytes, so that a mask widens them to 16 bits. */
PORTABLE int network_byte(int lane) {
    return lane % (NETWORK_LANES / 2) * 2 + lane / (NETWORK_LANES / 2);
}

/* Adds a digit to each square of the shapes that is in `plane`, which is transposed for the odd
 * corners. A digit of 0 in base 3 leaves those shapes, and the third row, alone. */
PORTABLE void network_add_plane(const NetworkShapes *shapes, int corner, Bits plane, int senary,
                                int ternary, uint16_t found[NETWORK_SHAPES]) {
    const RowPlaces(*places)[256] = shapes->places[corner >= 2];
    uint64_t rows = corner == 1 || corner == 2 ? window_reverse_rows(plane) : plane;
    const RowPlaces first = places[0][rows & 255], second = places[1][rows >> 8 & 255];
    const RowPlaces third = places[2][rows >> 16 & 255];
    const uint16_t six = (uint16_t)senary, three = (uint16_t)ternary;
    const uint16_t digits[NETWORK_SHAPES] = {six, six, six, six, six, three, three, three};
    SIDE_BY_SIDE
    for (int shape = 0; shape < NETWORK_SHAPES; shape++)
        found[shape] +=
            digits[shape] * (first.of[shape] + second.of[shape] + (ternary ? third.of[shape] : 0));
}

PORTABLE int network_diagonal(const NetworkShapes *shapes, int corner, Bits discs) {
    uint32_t bits = diagonal_byte(discs & (corner & 1 ? 0x0102040810204080 : 0x8040201008040201));
    return shapes->places[corner == 1 || corner == 2][0][bits].of[SHAPE_EDGE];
}

/* Lists the embeddings of each corner, clockwise from a1. */
PORTABLE void network_features(const NetworkShapes *shapes, Board board, Bits moves,
                               uint16_t features[4][NETWORK_FEATURES]) {
    Bits replies = board_moves(board_pass(board), ~(Bits)0), empty = board_empty(board, ~(Bits)0);
    const Bits planes[2][4] = {{board.mine, board.theirs, moves, replies},
                               {window_transpose(board.mine), window_transpose(board.theirs),
                                window_transpose(moves), window_transpose(replies)}};
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        uint16_t found[NETWORK_SHAPES] = {
            EMBEDDINGS_BLOCKS, EMBEDDINGS_BLOCKS + 1296, EMBEDDINGS_BLOCKS + 2 * 1296,
            EMBEDDINGS_ARMS,   EMBEDDINGS_ARMS + 7776,   EMBEDDINGS_CORNER,
            EMBEDDINGS_ROWS,   EMBEDDINGS_ROWS + 6561};
        network_add_plane(shapes, corner, planes[corner & 1][0], 4, 1, found);
        network_add_plane(shapes, corner, planes[corner & 1][1], 5, 2, found);
        network_add_plane(shapes, corner, planes[corner & 1][2], 1, 0, found);
        network_add_plane(shapes, corner, planes[corner & 1][3], 2, 0, found);
        memcpy(features[corner], found, sizeof found);
        features[corner][NETWORK_SHAPES] =
            (uint16_t)(EMBEDDINGS_DIAGONAL + network_diagonal(shapes, corner, board.mine) +
                       2 * network_diagonal(shapes, corner, board.theirs));
        Bits quarter = (Bits)0x0f0f0f0f << (4 * (corner == 1 || corner == 2) + 32 * (corner >= 2));
        features[corner][NETWORK_SHAPES + 1] =
            (uint16_t)(EMBEDDINGS_COUNTS + smaller(bits_count(moves & quarter), 5) +
                       6 * smaller(bits_count(replies & quarter), 5) +
                       36 * bits_count(empty & quarter));
    }
}

/* Each corner's lanes, before they are clipped. */
PORTABLE void network_embed(const Network *network, uint16_t features[4][NETWORK_FEATURES],
                            int16_t sums[4][NETWORK_LANES]) {
    for (int word = 0; word < (int)(NETWORK_LANES / sizeof(LaneWord)); word++) {
        LaneWord all[4] = {0}, odd[4] = {0};
        for (int i = 0; i < NETWORK_FEATURES; i++) {
            UNROLLED
            for (int corner = 0; corner < 4; corner++) {
                LaneWord bytes = {0};
                UNROLLED
                for (int from = 0; from < 4; from++) {
                    const uint8_t *lanes = network->embeddings[features[from][i]][0];
                    bytes +=
                        ((const LaneWord *)(lanes + (corner - from + 4) % 4 * NETWORK_LANES))[word];
                }
                all[corner] += bytes;
                odd[corner] += bytes >> 8 & 0x00ff00ff00ff00ff;
            }
        }
        UNROLLED
        for (int corner = 0; corner < 4; corner++) {
            LaneWord even = all[corner] - (odd[corner] << 8);
            int16_t *place = sums[corner] + word * sizeof(LaneWord) / 2;
            memcpy(place, &even, sizeof even);
            memcpy(place + NETWORK_LANES / 2, odd + corner, sizeof even);
        }
    }
}

PORTABLE int16_t network_clipped(int16_t value, int16_t limit) {
    int16_t capped = value < limit ? value : limit;
    return capped > 0 ? capped : 0;
}

PORTABLE const NetworkHead *network_head(const Network *network, Board board) {
    return network->heads + smaller(64 - bits_count(board.mine | board.theirs), NETWORK_HEADS - 1);
}

/* The layers after the embeddings. `inputs` has the clipped lanes, and room for one more. */
PORTABLE int network_conclude(const NetworkHead *head, int16_t inputs[NETWORK_LANES + 1],
                              int patterns) {
    HiddenSum hidden[NETWORK_HIDDEN];
    inputs[NETWORK_LANES] = (int16_t)(patterns * (INPUT_ONE / PATTERNS_ONE));
    head = (const NetworkHead *)__builtin_assume_aligned(head, 8);
    for (int unit = 0; unit < NETWORK_HIDDEN; unit++)
        hidden[unit] = head->bias[unit];
    UNROLLED
    for (int input = 0; input <= NETWORK_LANES; input++) {
        SIDE_BY_SIDE
        for (int unit = 0; unit < NETWORK_HIDDEN; unit++)
            hidden[unit] =
                (HiddenSum)(hidden[unit] + (head->weights[input][unit] * inputs[input] >> 16));
    }
    int output = head->output_bias + head->of_patterns * patterns;
    for (int unit = 0; unit < NETWORK_HIDDEN; unit++)
        output += head->of_hidden[unit] * network_clipped((int16_t)hidden[unit], INT16_MAX);
    for (int lane = 0; lane < NETWORK_LANES; lane++)
        output += head->of_lanes[lane] * inputs[lane];
    return clamped(patterns + output / (OUTPUT_ONE / CORRECTION_ONE), -63 * WEIGHT_UNIT,
                   63 * WEIGHT_UNIT);
}

/* A better value, in WEIGHT_UNITs, for a board to which evaluate_finely gives `patterns`. */
PORTABLE int network_refine(const Network *network, Board board, Bits moves, int patterns) {
    const NetworkHead *head = network_head(network, board);
    uint16_t features[4][NETWORK_FEATURES];
    int16_t sums[4][NETWORK_LANES], inputs[NETWORK_LANES + 1];
    network_features(&network->shapes, board, moves, features);
    network_embed(network, features, sums);
    SIDE_BY_SIDE
    for (int lane = 0; lane < NETWORK_LANES; lane++) {
        int16_t start = head->start[lane];
        inputs[lane] = (int16_t)((network_clipped((int16_t)(start + sums[0][lane]), LANE_ONE) +
                                  network_clipped((int16_t)(start + sums[1][lane]), LANE_ONE) +
                                  network_clipped((int16_t)(start + sums[2][lane]), LANE_ONE) +
                                  network_clipped((int16_t)(start + sums[3][lane]), LANE_ONE)) *
                                 (INPUT_ONE / LANE_ONE));
    }
    return network_conclude(head, inputs, patterns);
}

/* By how much, in WEIGHT_UNITs, the network seldom moves the patterns' value. */
PORTABLE int network_reach(int empties) {
    return WEIGHT_UNIT * 3 + larger(50 - empties, 0) * 3 / 2;
}
