/* The evaluation's network: its features, its integers, and the one that ships. */
#include "tests/support/suite.h"

#include "engine/othello/search/pvs.h"
#include "engine/othello/search/weights.h"
#include "kernels/othello/network.h"
#include "tests/support/bitboards.h"
#include "tests/support/positions.h"

typedef struct {
    Model model;
    const Network *network;
} Player;

static Player shipped_player(void) {
    Player player;
    assert_true(weights_model(8, 8, &player.model, &(Failure){0}));
    assert_true(weights_network(&player.network, &(Failure){0}));
    return player;
}

static int refined(const Network *network, Board board, int patterns) {
    return network_refine(network, board, board_moves(board, ~(Bits)0), patterns);
}

/* The number that `squares`, such as "a1b1", spell as seen from a corner. */
static int spelled(const Position *position, int corner, const char *squares, int base) {
    Position other = *position;
    other.mover = color_other(position->mover);
    int number = 0;
    for (int place = 1; *squares; squares += 2, place *= base) {
        int column = squares[0] - 'a', row = squares[1] - '1';
        for (int turn = 0; turn < corner; turn++) {
            int old_column = column;
            column = 7 - row, row = old_column;
        }
        int square = square_at(column, row), digit = 0;
        if (position_at(position, square) != NOBODY)
            digit = base - 1 - (position_at(position, square) == position->mover);
        else if (base == 6)
            digit = !!position_flips(position, square) + 2 * !!position_flips(&other, square);
        number += place * digit;
    }
    return number;
}

static void features_are_what_the_squares_spell(void **state) {
    (void)state;
    static const struct {
        const char *squares;
        int base, first;
    } shapes[] = {
        {"a1b1a2b2", 6, EMBEDDINGS_BLOCKS},
        {"c1d1c2d2", 6, EMBEDDINGS_BLOCKS + 1296},
        {"e1f1e2f2", 6, EMBEDDINGS_BLOCKS + 2592},
        {"a1b1c1d1e1", 6, EMBEDDINGS_ARMS},
        {"d1e1f1g1h1", 6, EMBEDDINGS_ARMS + 7776},
        {"a1b1c1a2b2c2a3b3c3", 3, EMBEDDINGS_CORNER},
        {"a1b1c1d1e1f1g1h1", 3, EMBEDDINGS_ROWS},
        {"a2b2c2d2e2f2g2h2", 3, EMBEDDINGS_ROWS + 6561},
        {"a1b2c3d4e5f6g7h8", 3, EMBEDDINGS_DIAGONAL},
    };
    const Network *network = shipped_player().network;
    uint64_t seed = 1;
    for (int empties = 1; empties <= 60; empties++) {
        Position position = positions_random(8, 8, empties, &seed);
        Board board = board_of(&position);
        uint16_t features[4][NETWORK_FEATURES];
        network_features(&network->shapes, board, board_moves(board, ~(Bits)0), features);
        for (int corner = 0; corner < 4; corner++)
            for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
                assert_int_equal(features[corner][i] - shapes[i].first,
                                 spelled(&position, corner, shapes[i].squares, shapes[i].base));
    }
}

/* Boards of any discs, also those that no game reaches. The sum is the same on every processor. */
static void a_turned_board_has_the_same_value(void **state) {
    (void)state;
    const Network *network = shipped_player().network;
    uint64_t sum = 0;
    for (uint64_t i = 0; i < 2000; i++) {
        Bits discs = i % 2 ? scrambled(i) | scrambled(~i) : scrambled(i) >> i % 64;
        Board board = {discs & scrambled(3 * i), discs & ~scrambled(3 * i)};
        Board turned = {window_reverse_rows(window_transpose(board.mine)),
                        window_reverse_rows(window_transpose(board.theirs))};
        int patterns = (int)(i % 1009) - 504, value = refined(network, board, patterns);
        assert_int_equal(value, refined(network, turned, patterns));
        sum = scrambled(sum + (uint64_t)value);
    }
    assert_int_equal(sum % 1000000, 690034);
}

static void the_shipped_network_is_nearer_the_truth_than_the_patterns(void **state) {
    (void)state;
    Player player = shipped_player();
    Pvs pvs = {.model = player.model, .threads = 1};
    double errors[2] = {0};
    uint64_t seed = 2;
    for (int i = 0; i < 300; i++) {
        Position position = positions_random(8, 8, 7 + i % 3, &seed);
        int score = pvs_narrow.solve(&pvs, &position).score;
        for (int with = 0; with < 2; with++) {
            Pvs glance = {.model = player.model, .network = with ? player.network : NULL};
            Pass pass = {1, SELECTIVITY_NONE};
            errors[with] += pow(pvs_narrow.value(&glance, &position, -64, 64, pass) - score, 2);
        }
    }
    assert_in_range(100 * sqrt(errors[1] / errors[0]), 1, 90);
}

/* So shallow a search prunes nothing, so the passes differ only in where they ask the network. */
static void skipping_the_network_seldom_changes_a_bound(void **state) {
    (void)state;
    enum { COUNT = 200 };
    Player player = shipped_player();
    Pvs pvs = {.model = player.model, .threads = 1, .network = player.network};
    uint64_t seed = 4;
    int wrong = 0, skipped = 0;
    for (int i = 0; i < COUNT; i++) {
        Position position = positions_random(8, 8, 16 + i % 36, &seed);
        Pass full = {i % 2, SELECTIVITY_NONE}, guessing = {i % 2, SELECTIVITY_USUAL};
        int score = pvs_narrow.value(&pvs, &position, -64, 64, full);
        wrong += pvs_narrow.value(&pvs, &position, score - 1, score + 1, guessing) != score;
        int bound = pvs_narrow.value(&pvs, &position, score + 20, score + 21, guessing);
        wrong += bound < score || bound > score + 20;
        skipped += bound != score;
        bound = pvs_narrow.value(&pvs, &position, score - 21, score - 20, guessing);
        wrong += bound > score || bound < score - 20;
    }
    assert_in_range(wrong, 0, COUNT / 4);
    assert_in_range(skipped, COUNT / 2, COUNT);
}

SUITE(cmocka_unit_test(features_are_what_the_squares_spell),
      cmocka_unit_test(a_turned_board_has_the_same_value),
      cmocka_unit_test(the_shipped_network_is_nearer_the_truth_than_the_patterns),
      cmocka_unit_test(skipping_the_network_seldom_changes_a_bound))
