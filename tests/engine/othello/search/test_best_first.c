/* The best-first search, on the GPU and on its twin. */
#include <stdlib.h>

#include "engine/othello/search/grower.h"
#include "engine/othello/search/pvs.h"
#include "engine/othello/search/weights.h"
#include "kernels/othello/best_first/steps.h"
#include "tests/support/bitboards.h"
#include "tests/support/positions.h"
#include "tests/support/seeded.h"

enum { LONG_ENOUGH = 1000 }; /* seconds, for a search that something else ends */

static Searcher *searcher;
static Failure failure;

static void open_searcher(const Device *device) {
    searcher_close(searcher);
    failure = (Failure){0};
    searcher = searcher_open(&(SearchSetup){device, SEARCH_ROUNDS, 32 << 20, 1}, &failure);
    assert_succeeded(searcher, &failure);
}

static Position with_a_move(int empties, uint64_t *seed) {
    for (;;) {
        Position position = positions_random(8, 8, empties, seed);
        if (position_moves(&position))
            return position;
    }
}

static Trunk grown(const Position *position, int rounds, double evaluations) {
    const Network *network;
    assert_true(weights_network(&network, &failure) && searcher_prepare(searcher, 8, 8, &failure));
    Grower *grower = grower_begin(searcher, network, &failure);
    assert_succeeded(grower, &failure);
    Trunk trunk = {0};
    Board board = board_of(position);
    for (Bits moves = board_moves(board, ~(Bits)0); moves; moves &= moves - 1)
        trunk_add(grower, &trunk, board_play(board, bits_first(moves)));
    while (rounds--)
        assert_succeeded(grower_round(grower, &trunk, 1, evaluations, &failure), &failure);
    return trunk;
}

static float value_of(const Trunk *trunk) {
    return twig_discs(twigs_best(trunk->twigs, trunk->count));
}

static SearchResult search(const Position *position, SearchRequest request) {
    SearchResult result;
    assert_succeeded(search_position(searcher, position, &request, &result, &failure), &failure);
    Position line = *position;
    for (int i = 0; i < result.line_length; i++)
        assert_true(position_play(&line, result.line[i]));
    return result;
}

static SearchResult search_nodes(const Position *position, uint64_t nodes) {
    return search(position, (SearchRequest){.seconds = LONG_ENOUGH, .nodes = nodes});
}

static int exact_score(const Position *position) {
    Pvs pvs = {.threads = 1};
    assert_true(weights_model(8, 8, &pvs.model, &failure));
    return pvs_narrow.solve(&pvs, position).score;
}

static void sprouts_get_the_networks_values_to_the_bit(void **state) {
    open_searcher(device_of(state));
    uint64_t seed = 1;
    for (int empties = 3; empties <= 60; empties++) {
        Position position = with_a_move(empties, &seed);
        Trunk trunk = grown(&position, 1, 1e5);
        const Grower *grower = searcher->grower;
        Setting setting = setting_of(searcher->model);
        static Sprout sprouts[SEARCH_MAX_MOVES * FAN_MOVES];
        int count = grower->top.counts.sprouts;
        assert_true(storage_copy(&searcher->device, sprouts, grower->growth.sprouts,
                                 count * sizeof *sprouts, &failure));
        uint64_t found = 0, expected = 0; /* the leaves come in any order */
        for (int i = 0; i < count; i++)
            found += scrambled(twig_word(sprouts[i].twig));
        for (int i = 0; i < trunk.count; i++) {
            Bud leaf = bud_of(trunk.boards[i]);
            for (Bits moves = trunk.leaves[i] ? leaf.moves : 0; moves; moves &= moves - 1) {
                Bud bud = bud_of(board_play(leaf.board, bits_first(moves)));
                Twig twig = bud_evaluate(&grower->growth.temper, &setting, grower->network, bud);
                expected += scrambled(twig_word(twig));
            }
        }
        assert_true(count > 0 || empties < 8);
        assert_int_equal(found, expected);
    }
}

/* Exponentials and the order of sums differ in their last bits, so the trees drift apart. */
static void the_twin_grows_nearly_the_same_tree(void **state) {
    enum { COUNT = 20 };
    const Device *devices[] = {device_of(state), device_of(&(void *){NULL})};
    float values[2][COUNT], apart = 0;
    for (int i = 0; i < 2; i++) {
        open_searcher(devices[i]);
        uint64_t seed = 2;
        for (int k = 0; k < COUNT; k++) {
            Position position = with_a_move(15 + 2 * k, &seed);
            Trunk trunk = grown(&position, 8, 500);
            values[i][k] = value_of(&trunk);
        }
    }
    for (int k = 0; k < COUNT; k++)
        apart += fabsf(values[0][k] - values[1][k]) / COUNT;
    assert_true(apart < 0.4f);
}

static void a_tree_that_reaches_the_end_has_the_exact_score(void **state) {
    enum { COUNT = 40 };
    open_searcher(device_of(state));
    uint64_t seed = 3;
    int exact = 0;
    for (int i = 0; i < COUNT; i++) {
        Position position = with_a_move(1 + i % 8, &seed);
        Trunk trunk = grown(&position, 30, 1000);
        exact += fabsf(value_of(&trunk) - (float)exact_score(&position)) < 0.5f;
    }
    assert_in_range(exact, COUNT - 2, COUNT);
}

static void more_work_comes_nearer_the_truth(void **state) {
    open_searcher(device_of(state));
    uint64_t seed = 4;
    double errors[2] = {0};
    for (int i = 0; i < 30; i++) {
        Position position = with_a_move(13, &seed);
        Trunk glance = grown(&position, 0, 0), deep = grown(&position, 16, 400);
        double score = exact_score(&position);
        errors[0] += pow(value_of(&glance) - score, 2),
            errors[1] += pow(value_of(&deep) - score, 2);
    }
    assert_in_range(100 * sqrt(errors[1] / errors[0]), 0, 55);
}

/* Counts the positions within `depth` plies that have no fan, and those that have one. */
static void count_fans(const TranspositionTable *table, Board board, int depth, int counts[2]) {
    Bud bud = bud_of(board);
    if (!depth || !bud.moves)
        return;
    counts[best_first_best_move(table, board, bud) >= 0]++;
    for (; bud.moves; bud.moves &= bud.moves - 1)
        count_fans(table, board_play(bud.board, bits_first(bud.moves)), depth - 1, counts);
}

static void every_line_went_as_deep_as_it_says(void **state) {
    uint64_t seed = 5;
    for (int empties = 28; empties <= 52; empties += 12) {
        open_searcher(device_of(state));
        Position position = with_a_move(empties, &seed);
        SearchResult result = search_nodes(&position, 150000);
        assert_true(!result.proof && result.nodes >= 150000);
        assert_in_range(result.full_depth, 3, 7);
        assert_in_range(result.depth, larger(result.line_length - 2, 7), empties - 1);
        TranspositionTable table = searcher->tree.table;
        size_t bytes = (size_t)table.buckets * TABLE_WAYS * sizeof(Slot);
        table.slots = aligned_alloc(sizeof(Slot), bytes);
        assert_true(storage_copy(&searcher->device, table.slots, searcher->tree.table.slots, bytes,
                                 &failure));
        /* A few fans give way to others after their lines were followed. */
        int counts[2] = {0};
        count_fans(&table, board_of(&position), result.full_depth, counts);
        free(table.slots);
        assert_in_range(counts[false] - 1, 0, counts[true] / 8); /* the root has none */
    }
}

static void the_tree_outlasts_a_search(void **state) {
    Position position = with_a_move(40, &(uint64_t){6}), next = position;
    open_searcher(device_of(state));
    position_play(&next, search_nodes(&position, 100000).move);
    int pondered = search_nodes(&next, 2).depth;
    open_searcher(device_of(state));
    assert_in_range(pondered, search_nodes(&next, 2).depth + 3, 39);
}

static void it_takes_its_time_and_scores_every_move(void **state) {
    open_searcher(device_of(state));
    Position start = position_start(8, 8), position = with_a_move(45, &(uint64_t){7});
    SearchResult result = search(&start, (SearchRequest){.seconds = 0.2, .every_move = true});
    assert_true(result.seconds >= 0.2 && result.move_count == 4);
    assert_int_equal(result.moves[3].lower, result.score);
    result = search(&position,
                    (SearchRequest){.seconds = LONG_ENOUGH, .nodes = 30000, .every_move = true});
    for (const MoveScore *move = result.moves; move < result.moves + result.move_count; move++) {
        assert_true(move->lower == move->upper && move->score <= result.score && !move->proof);
        assert_true(move->nodes > result.nodes / result.move_count / 8);
    }
}

static void count_estimates(void *count, const SearchResult *so_far, const SearchTree *tree) {
    assert_true(tree->summary.rows > so_far->move_count);
    *(int *)count += !so_far->proof && so_far->depth > 1;
}

/* The solve's entries and the fans overwrite each other. */
static void with_time_to_spare_it_goes_on_to_a_proof(void **state) {
    open_searcher(device_of(state));
    uint64_t seed = 8;
    for (int i = 0; i < 2; i++) {
        Position position = with_a_move(17, &seed);
        int estimates = 0;
        SearchResult result = search(&position, (SearchRequest){.seconds = LONG_ENOUGH,
                                                                .progress = count_estimates,
                                                                .context = &estimates});
        assert_true(result.proof && estimates > 0);
        assert_int_equal(result.score, exact_score(&position));
    }
}

/* No game gets there, but a board can be set up so. */
static void a_reply_with_too_many_moves_for_a_fan_is_not_counted_as_searched(void **state) {
    Position position = position_start(8, 8);
    int most = 0;
    for (uint64_t seed = 9; most <= FAN_MOVES;) {
        Position tried = position;
        static const Color colors[] = {BLACK, WHITE, NOBODY};
        position_put(&tried, square_of_bit((int)random_below(&seed, 64)),
                     colors[random_below(&seed, 3)]);
        Board board = board_of(&tried);
        int replies = 0;
        for (Bits moves = board_moves(board, ~(Bits)0); moves; moves &= moves - 1)
            replies = larger(
                replies, bits_count(board_moves(board_play(board, bits_first(moves)), ~(Bits)0)));
        if (replies >= most || !random_below(&seed, 50))
            position = tried, most = replies;
    }
    open_searcher(device_of(state));
    SearchResult result = search(&position, (SearchRequest){.seconds = 0.2});
    assert_true(squares_has(position_moves(&position), result.move));
    assert_true(result.proof || result.full_depth == 1);
}

SUITE(ON_BOTH_DEVICES(sprouts_get_the_networks_values_to_the_bit),
      ON_GPU(the_twin_grows_nearly_the_same_tree),
      ON_BOTH_DEVICES(a_tree_that_reaches_the_end_has_the_exact_score),
      ON_BOTH_DEVICES(more_work_comes_nearer_the_truth),
      ON_BOTH_DEVICES(every_line_went_as_deep_as_it_says),
      ON_BOTH_DEVICES(the_tree_outlasts_a_search),
      ON_BOTH_DEVICES(it_takes_its_time_and_scores_every_move),
      ON_BOTH_DEVICES(with_time_to_spare_it_goes_on_to_a_proof),
      ON_BOTH_DEVICES(a_reply_with_too_many_moves_for_a_fan_is_not_counted_as_searched))
