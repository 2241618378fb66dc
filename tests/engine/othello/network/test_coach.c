/* Training the network, on the GPU and on its twin: the games, the descent, and the two in turns.
 */
#include <stdlib.h>

#include "engine/othello/network/coach.h"
#include "engine/othello/network/learner.h"
#include "engine/othello/search/grower.h"
#include "engine/othello/search/pvs.h"
#include "engine/othello/search/weights.h"
#include "kernels/othello/learning/self_play.h"
#include "tests/support/bitboards.h"
#include "tests/support/seeded.h"

enum { GAMES = 24 };

static Failure failure;
static Network network;
static Learner learner;
static Example examples[GAMES][GAME_EXAMPLES];

/* A searcher with the shipped network, and a Learning in its device's memory. */
typedef struct {
    const Device *device;
    Searcher *searcher;
    Learning learning;
} School;

static const size_t school_bytes = 4 * sizeof learner + sizeof examples;

static School school_after_games(const Device *device) {
    School school = {device,
                     searcher_open(&(SearchSetup){device, SEARCH_ROUNDS, 32 << 20, 1}, &failure),
                     {.games = GAMES}};
    const Network *shipped = NULL;
    Learner *memory = storage_allocate(device, school_bytes, &failure);
    assert_true(memory && school.searcher && weights_network(&shipped, &failure) &&
                searcher_prepare(school.searcher, 8, 8, &failure));
    Grower *grower = grower_begin(school.searcher, shipped, &failure);
    assert_non_null(grower);
    Learning *learning = &school.learning;
    learning->learner = memory, learning->gradient = memory + 1;
    learning->mean = memory + 2, learning->square = memory + 3;
    learning->examples = (Example *)(memory + 4);
    assert_true(coach_play(grower, learning, 6, &failure) &&
                storage_copy(device, examples, learning->examples, sizeof examples, &failure));
    return school;
}

static void school_close(School *school) {
    storage_free(school->device, school->learning.learner, school_bytes);
    searcher_close(school->searcher);
}

static void labels_are_exact_near_the_end_and_follow_the_game_before(void **state) {
    School school = school_after_games(device_of(state));
    Pvs pvs = {.model = school.searcher->model};
    double errors[2] = {0}, scores = 0;
    for (int i = 0; i < GAMES * 10; i++) {
        const Example *example = &examples[i / 10][i % 10];
        if (!example->board.mine)
            continue;
        assert_int_equal(board_empties(example->board), 1 + i % 10);
        Position position = position_of(example->board);
        double score = pvs_narrow.solve(&pvs, &position).score;
        errors[i % 10 >= 3] += pow((double)example->label / TWIG_UNIT - score, 2);
        scores += score * score;
    }
    assert_true(errors[0] < GAMES && errors[1] < scores / 50);
    school_close(&school);
}

/* The rule is that a move of the mover's on an edge is worth 3 discs. */
static double rule_error(void) {
    double errors = 0;
    for (const Example *example = *examples; example < *examples + GAMES * GAME_EXAMPLES;
         example++) {
        int value = network_refine(&network, example->board, board_moves(example->board, ~(Bits)0),
                                   example->patterns[0]);
        errors += example->board.mine
                      ? pow(value - (double)example->label * WEIGHT_UNIT / TWIG_UNIT, 2)
                      : 0;
    }
    return sqrt(errors);
}

static void descent_finds_a_rule_and_the_integers_keep_it(void **state) {
    enum { STEPS = 40 };
    School school = school_after_games(device_of(state));
    Learning *learning = &school.learning;
    for (int i = 0; i < GAMES * GAME_EXAMPLES; i++) {
        Example *example = &examples[i / GAME_EXAMPLES][i % GAME_EXAMPLES];
        int moves = bits_count(board_moves(example->board, ~(Bits)0) & 0xff818181818181ff);
        example->patterns[0] = example->patterns[1] = (int16_t)(i % 200 - 100);
        example->label = (int16_t)((example->patterns[0] + 24 * moves) * TWIG_UNIT / WEIGHT_UNIT);
    }
    learner_begin(&learner, 1);
    learner_round(&learner, &network);
    double before = rule_error();
    assert_true(
        storage_copy(school.device, learning->examples, examples, sizeof examples, &failure) &&
        storage_copy(school.device, learning->learner, &learner, sizeof learner, &failure));
    learning->warps = 1;
    coach_descend(school.device, learning, STEPS, 0.004f, true);
    assert_true(storage_copy(school.device, &learner, learning->learner, sizeof learner, &failure));
    learner_round(&learner, &network);
    assert_in_range(100 * rule_error() / before, 0, 35);
    school_close(&school);
}

static void keep_news(void *last, const CoachNews *news) {
    *(CoachNews *)last = *news;
}

static void a_little_training_does_no_worse_than_the_patterns(void **state) {
    CoachNews news = {0};
    assert_true(coach_train(&(CoachSetup){device_of(state), 0.00002, 7, keep_news, &news}, &network,
                            &failure));
    assert_true(news.games > 4 && news.games == news.all_games);
    assert_in_range(100 * news.network_error / news.patterns_error, 50, 110);
}

SUITE(ON_BOTH_DEVICES(labels_are_exact_near_the_end_and_follow_the_game_before),
      ON_BOTH_DEVICES(descent_finds_a_rule_and_the_integers_keep_it),
      ON_BOTH_DEVICES(a_little_training_does_no_worse_than_the_patterns))
