/* The network in floating point: its first weights, and rounding it to integers. */
#include "engine/othello/network/learner.h"

static float random_weight(uint64_t *seed, float limit) {
    return limit * ((float)random_below(seed, 2001) / 1000 - 1);
}

static void lay_out_shapes(NetworkShapes *shapes) {
    /* A byte for each row, in the order of the embeddings. */
    static const uint32_t squares[NETWORK_SHAPES] = {0x0303, 0x0c0c,   0x3030, 0x1f,
                                                     0xf8,   0x070707, 0xff,   0xff00};
    for (int shape = 0; shape < NETWORK_SHAPES; shape++) {
        int place = 1;
        for (uint64_t left = squares[shape]; left; left &= left - 1) {
            int row = bits_first(left) / 8, column = bits_first(left) % 8;
            for (int bits = 0; bits < 256; bits++) {
                shapes->places[0][row][bits].of[shape] += (bits >> column & 1) * place;
                shapes->places[1][row][bits].of[shape] += (bits >> (7 - column) & 1) * place;
            }
            place *= shape < SENARY_SHAPES ? 6 : 3;
        }
    }
}

/* The embeddings of the large tables start at zero, where those that are never met stay. */
void learner_begin(Learner *learner, uint64_t seed) {
    memset(learner, 0, sizeof *learner);
    for (int i = 0; i < EMBEDDINGS_ARMS * 4; i++)
        for (int lane = 0; lane < NETWORK_LANES; lane++)
            learner->embeddings[i / 4][i % 4][lane] = random_weight(&seed, 0.04f);
    LearnerHead *head = learner->heads;
    for (int unit = 0; unit < NETWORK_HIDDEN; unit++) {
        for (int lane = 0; lane < NETWORK_LANES; lane++)
            head->weights[unit][lane] = random_weight(&seed, 0.18f), head->start[lane] = 0.1f;
        head->output[unit] = random_weight(&seed, 0.1f), head->bias[unit] = 0.1f;
    }
    head->output[NETWORK_HIDDEN] = 1;
    for (int empties = 1; empties < NETWORK_HEADS; empties++)
        learner->heads[empties] = *head;
}

static int16_t rounded(float weight, int one) {
    return (int16_t)clamped((int)lrintf(weight * (float)one), INT16_MIN, INT16_MAX);
}

static void round_head(const LearnerHead *head, NetworkHead *result) {
    for (int lane = 0; lane < NETWORK_LANES; lane++)
        result->start[lane] =
            (int16_t)(rounded(head->start[lane], LANE_ONE) - 4 * NETWORK_FEATURES * EMBEDDING_ZERO);
    for (int unit = 0; unit < NETWORK_HIDDEN; unit++) {
        for (int lane = 0; lane < NETWORK_LANES; lane++)
            result->weights[lane][unit] = rounded(head->weights[unit][lane], INPUT_ONE);
        result->weights[NETWORK_LANES][unit] = rounded(head->of_patterns[unit], INPUT_ONE);
        /* Each product is rounded down, by a half on average. */
        result->bias[unit] = (int16_t)(rounded(head->bias[unit], HIDDEN_ONE) + NETWORK_LANES / 2);
        result->of_hidden[unit] = rounded(head->output[unit], OUTPUT_ONE / HIDDEN_ONE);
    }
    for (int lane = 0; lane < NETWORK_LANES; lane++)
        result->of_lanes[lane] =
            rounded(head->weights[NETWORK_HIDDEN][lane], OUTPUT_ONE / INPUT_ONE);
    result->of_patterns = rounded(head->of_patterns[NETWORK_HIDDEN], OUTPUT_ONE / PATTERNS_ONE);
    result->output_bias = (int32_t)lrintf(head->bias[NETWORK_HIDDEN] * OUTPUT_ONE);
}

void learner_round(const Learner *learner, Network *network) {
    memset(network, 0, sizeof *network);
    for (int i = 0; i < NETWORK_EMBEDDINGS * 4; i++)
        for (int lane = 0; lane < NETWORK_LANES; lane++)
            network->embeddings[i / 4][i % 4][network_byte(lane)] =
                (uint8_t)(learner->embeddings[i / 4][i % 4][lane] * LANE_ONE +
                          (EMBEDDING_ZERO + 0.5f));
    lay_out_shapes(&network->shapes);
    for (int empties = 0; empties < NETWORK_HEADS; empties++)
        round_head(learner->heads + empties, network->heads + empties);
}
