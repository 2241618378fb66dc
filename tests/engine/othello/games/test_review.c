/* Reviewing a game, checked against the verifier. */
#include "boards/notation.h"
#include "engine/base/device.h"
#include "engine/othello/book/book.h"
#include "engine/othello/games/review.h"
#include "tests/support/games.h"

/* Its last move is made with 21 empty squares, and is quick to solve. */
#define LONG_ENDING                                                                                \
    "f5d6c4d3c3f4c5b3e2e3c2f6f2b5e6d7b6d2f3d1e1c1a3b4a6a4a5g3b1b7a2f1g1b2a1b8a7a8c6c7"

/* Game 12 of WTH_2025.wtb, to move 42. */
#define TOURNAMENT_GAME                                                                            \
    "f5d6c3f4f6d3c4f3e6e7d7g6f8c5c6f7d2b4e3b5b6c8h6c7e8c2a3a4a5b3c1e2f1a6a7d1a2b1g5g4d8g8"

typedef struct {
    Searcher *searcher;
    Judge *judge;
} Bench;

static Bench open_bench_on(DeviceChoice choice, SearchMethod method, int threads) {
    static Device device;
    Failure failure = {0};
    if (!device_open(choice, &device, &failure))
        skip();
    size_t memory = device.gpu ? 512 << 20 : 48 << 20;
    Searcher *searcher = searcher_open(&(SearchSetup){&device, method, memory, threads}, &failure);
    assert_non_null(searcher);
    return (Bench){searcher, judge_open(searcher, &failure)};
}

static Bench open_bench(SearchMethod method, int threads) {
    return open_bench_on(DEVICE_CPU, method, threads);
}

static void close_bench(Bench bench) {
    judge_close(bench.judge);
    searcher_close(bench.searcher);
}

static void review_with(Bench bench, const Game *game, ReviewLimits limits, Review *review) {
    review_begin(review, game, limits);
    assert_true(review_run(review, bench.judge, NULL, NULL, NULL, &(Failure){0}));
    assert_true(review_finished(review));
}

static void keep(void *context, const JudgeQuestion *question, const MoveReview *review) {
    (void)question;
    *(MoveReview *)context = *review;
}

static MoveReview ask(Bench bench, ReviewLimits limits, JudgeQuestion question) {
    MoveReview answer = {0};
    assert_true(judge_answer(
        bench.judge, &(JudgeRequest){limits, &question, 1, NULL, keep, &answer}, &(Failure){0}));
    assert_true(answer.done);
    return answer;
}

static void check_proof(const Review *review, int ply) {
    const MoveReview *move = &review->moves[ply];
    Position position = game_position_at(&review->game, ply);
    assert_true(move->proof);
    assert_true(search_verify(&position, move->best_score, move->best, &(Failure){0}));
    int after;
    assert_true(review_black_score(review, ply + 1, &after, NULL));
    assert_int_equal(move->score, position.mover == BLACK ? after : -after);
}

static void endings_are_proved_and_marks_before_them_confirmed(void **state) {
    (void)state;
    uint64_t seed = 10;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    int confirmed = 0;
    for (int i = 0; i < 4; i++) {
        Game game = games_random(6, 6, i % 2 ? 32 : 26, &seed);
        Review review;
        review_with(bench, &game, (ReviewLimits){.depth = 1 + i, .exact_empties = 10}, &review);
        for (int ply = 0; ply < game.plies; ply++) {
            const MoveReview *move = &review.moves[ply];
            Position position = game_position_at(&game, ply);
            assert_true(move->done && move->loss == move->best_score - move->score);
            assert_true(move->loss >= 0 && !move->loss == (move->best == game.moves[ply]));
            if (position_empties(&position) <= 10)
                check_proof(&review, ply);
            else if (!move->proof && review_verdict(move) != VERDICT_GOOD)
                assert_in_range(move->confirmed, move->depth, position_empties(&position));
            confirmed += move->confirmed == move->depth + 2;
        }
        assert_false(review.moves[0].proof);
        assert_int_equal(review_totals(&review, BLACK).moves + review_totals(&review, WHITE).moves,
                         game_moves_before(&game, game.plies));
    }
    assert_in_range(confirmed, 10, 128);
    close_bench(bench);
}

static void a_verdict_is_the_same_turned_in_another_game_and_on_more_threads(void **state) {
    (void)state;
    static Review first, second;
    ReviewLimits limits = {.depth = 7, .exact_empties = 10};
    Bench one = open_bench(SEARCH_TUNED, 1);
    uint64_t seed = 4;
    Game game = games_random(8, 8, 44, &seed);
    review_with(one, &game, limits, &first);
    for (int symmetry = 3; symmetry < 8; symmetry += 2) {
        Game other;
        Position start = position_turn(&game.start, symmetry);
        game_begin(&other, &start);
        for (int ply = 0; ply < game.plies - 4 * (symmetry - 3); ply++)
            game_play(&other, position_turn_move(&start, symmetry, game.moves[ply]));
        Bench three = open_bench(SEARCH_TUNED, 3);
        review_with(three, &other, limits, &second);
        close_bench(three);
        for (int ply = 0; ply < other.plies; ply++) {
            assert_int_equal(second.moves[ply].score, first.moves[ply].score);
            assert_int_equal(second.moves[ply].loss, first.moves[ply].loss);
            assert_int_equal(second.moves[ply].best,
                             position_turn_move(&start, symmetry, first.moves[ply].best));
        }
    }
    Position position = game_position_at(&game, 20);
    for (Squares moves = position_moves(&position); moves;)
        assert_int_equal(
            ask(one, limits, (JudgeQuestion){position, squares_take(&moves), 0}).best_score,
            first.moves[20].best_score);
    close_bench(one);
}

static void the_book_gives_the_verdict_where_it_has_one(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    Game game = games_read_one("f5f4");
    Review review;
    BookMoves book;
    Position position = game_position_at(&game, 1);
    review_with(bench, &game, judge_default_limits(bench.judge), &review);
    assert_true(book_moves(&position, &book) && review.moves[1].book);
    assert_int_equal(review.moves[1].score, book_find_move(&book, game.moves[1])->score);
    assert_int_equal(review.moves[1].best, book.moves->move);
    assert_int_equal(review.moves[0].loss, 0);
    assert_int_equal(judge_nodes(bench.judge), 0);
    close_bench(bench);
}

static void the_diagonal_opening_is_no_error(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    Game game = games_read_one("f5f6");
    Review review;
    review_with(bench, &game, judge_default_limits(bench.judge), &review);
    ReviewTotals white = review_totals(&review, WHITE);
    assert_true(white.best_moves == 1 && white.loss == 0 && white.verdicts[VERDICT_GOOD] == 1);
    close_bench(bench);
}

/* White's f5 lets Black turn every disc, which takes no depth to prove. */
static void a_proved_move_does_not_lower_the_depth_shown(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    Game game = games_read_one("e6f4e3f6g5d6e7f5");
    MoveReview move = ask(bench, (ReviewLimits){.depth = 6},
                          (JudgeQuestion){game_position_at(&game, 7), game.moves[7], 0});
    assert_true(move.score == -64 && move.full_depth == 6);
    close_bench(bench);
}

/* The plain search is never given the long solves, whatever device it is on. */
static void only_the_search_in_rounds_solves_longer_endings(void **state) {
    (void)state;
    for (SearchMethod method = SEARCH_PLAIN; method <= SEARCH_ROUNDS; method++) {
        Bench bench = open_bench(method, 1);
        assert_int_equal(judge_default_limits(bench.judge).exact_empties,
                         method == SEARCH_ROUNDS ? 26 : 20);
        close_bench(bench);
    }
}

/* The search in rounds is the GPU's, here on its twin. */
static void rounds_and_more_effort_both_prove_a_longer_ending(void **state) {
    (void)state;
    Game game = games_read_one(LONG_ENDING);
    JudgeQuestion question = {game_position_at(&game, game.plies - 1), game.moves[game.plies - 1],
                              0};
    assert_int_equal(position_empties(&question.position), 21);
    Bench rounds = open_bench(SEARCH_ROUNDS, 2), tuned = open_bench(SEARCH_TUNED, 1);
    MoveReview solved = ask(rounds, judge_default_limits(rounds.judge), question);
    ReviewLimits limits = {.depth = 4, .exact_empties = 19};
    assert_false(ask(tuned, limits, question).proof);
    question.effort = 1;
    MoveReview deepened = ask(tuned, limits, question);
    assert_true(solved.proof && deepened.proof);
    assert_int_equal(solved.score, deepened.score);
    assert_int_equal(solved.best_score, deepened.best_score);
    close_bench(rounds);
    close_bench(tuned);
}

static MoveReview ask_tournament_game(Bench bench, int move_number) {
    Game game = games_read_one(TOURNAMENT_GAME);
    int ply = move_number - 1;
    return ask(bench, judge_default_limits(bench.judge),
               (JudgeQuestion){game_position_at(&game, ply), game.moves[ply], 0});
}

/* A shallow search prefers h5, which loses 8. */
static void a_mistake_is_set_against_the_proved_best_move(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    MoveReview move = ask_tournament_game(bench, 42);
    assert_true(move.proof && move.loss == 6 && move.best == notation_parse_move("b2"));
    close_bench(bench);
}

static void a_gpu_proves_from_26_empty_squares(void **state) {
    (void)state;
    Bench bench = open_bench_on(DEVICE_GPU, SEARCH_TUNED, 2);
    MoveReview first = ask_tournament_game(bench, 35), blunder = ask_tournament_game(bench, 36);
    assert_true(first.proof && first.on_gpu && first.depth == 26 && !first.loss);
    assert_true(blunder.proof && blunder.on_gpu && blunder.loss == 24);
    assert_int_equal(blunder.best_score, -first.score);
    close_bench(bench);
}

/* With no depth, a judge that ignored the time would not come back. */
static void a_time_limit_still_gives_a_verdict(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    Game game = games_read_one("f5d6c3");
    Review review;
    review_with(bench, &game, (ReviewLimits){.seconds = 1e-9}, &review);
    assert_int_equal(review.moves[2].depth, 2);
    close_bench(bench);
}

static void a_stopped_review_leaves_nothing_and_can_go_on(void **state) {
    (void)state;
    Bench bench = open_bench(SEARCH_TUNED, 1);
    Game game = games_read_one("f5d6c3");
    Review review;
    review_begin(&review, &game, (ReviewLimits){.depth = 2});
    atomic_bool stop = true;
    int score;
    assert_true(review_run(&review, bench.judge, &stop, NULL, NULL, &(Failure){0}));
    assert_true(!review.done && !review_black_score(&review, 3, &score, NULL));
    stop = false;
    assert_true(review_run(&review, bench.judge, &stop, NULL, NULL, &(Failure){0}));
    assert_true(review_finished(&review) && review_black_score(&review, 3, &score, NULL));
    close_bench(bench);
}

SUITE(cmocka_unit_test(endings_are_proved_and_marks_before_them_confirmed),
      cmocka_unit_test(a_verdict_is_the_same_turned_in_another_game_and_on_more_threads),
      cmocka_unit_test(the_book_gives_the_verdict_where_it_has_one),
      cmocka_unit_test(the_diagonal_opening_is_no_error),
      cmocka_unit_test(only_the_search_in_rounds_solves_longer_endings),
      cmocka_unit_test(a_proved_move_does_not_lower_the_depth_shown),
      cmocka_unit_test(rounds_and_more_effort_both_prove_a_longer_ending),
      cmocka_unit_test(a_mistake_is_set_against_the_proved_best_move),
      cmocka_unit_test(a_gpu_proves_from_26_empty_squares),
      cmocka_unit_test(a_time_limit_still_gives_a_verdict),
      cmocka_unit_test(a_stopped_review_leaves_nothing_and_can_go_on))
