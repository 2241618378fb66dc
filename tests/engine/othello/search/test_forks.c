/* Many small endings solved at forks, against the CPU's search and the verifier. */
#include "tests/support/suite.h"

#include <stdlib.h>

#include "engine/othello/search/forks.h"
#include "kernels/othello/ending_jobs.h"
#include "tests/support/positions.h"

static Device device, cpu;
static Failure failure;

static Searcher *open_on(Device *on, DeviceChoice choice, SearchMethod method, int threads) {
    if (!device_open(choice, on, &(Failure){0}))
        skip();
    size_t memory = on->gpu ? (size_t)on->units << 24 : 16 << 20;
    Searcher *searcher = searcher_open(&(SearchSetup){on, method, memory, threads}, &failure);
    assert_non_null(searcher);
    return searcher;
}

static Searcher *open_rounds(void **state, int threads) {
    return open_on(&device, *(const DeviceChoice *)*state, SEARCH_ROUNDS, threads);
}

static void solve_at_forks(Searcher *searcher, const Position *positions, size_t count, int empties,
                           Solution *solutions) {
    if (!searcher_prepare(searcher, positions->width, positions->height, &failure) ||
        !forks_solve(searcher, positions, count, empties, solutions, &failure))
        fail_msg("%s", failure.message);
}

static void assert_right(const Position *positions, size_t count, const Solution *solutions) {
    Searcher *reference = open_on(&cpu, DEVICE_CPU, SEARCH_TUNED, 1);
    for (size_t i = 0; i < count; i++) {
        Position after = positions[i];
        Solution own, reply = {.score = -solutions[i].score};
        assert_true(search_solve_all(reference, &after, 1, &own, NULL, NULL, &failure));
        assert_int_equal(solutions[i].score, own.score);
        assert_int_equal(solutions[i].move == MOVE_NONE, position_over(&after));
        if (position_over(&after))
            continue;
        assert_true(position_play(&after, solutions[i].move));
        assert_true(search_solve_all(reference, &after, 1, &reply, NULL, NULL, &failure));
        assert_int_equal(-reply.score, own.score);
    }
    searcher_close(reference);
}

static void solves_every_size_and_number_of_empties(void **state) {
    enum { COUNT = 2 * (ENDINGS_MAX_EMPTIES + 1) };
    Searcher *searcher = open_rounds(state, 2);
    Position positions[COUNT];
    Solution solutions[COUNT];
    uint64_t seed = 1;
    for (int size = 0; size < 16; size++) {
        int width = 4 + size % 4 * 2, height = 4 + size / 4 * 2;
        for (int i = 0; i < COUNT; i++)
            positions[i] = positions_random(width, height, i % (ENDINGS_MAX_EMPTIES + 1), &seed);
        solve_at_forks(searcher, positions, COUNT, ENDINGS_MAX_EMPTIES, solutions);
        assert_right(positions, COUNT, solutions);
    }
    searcher_close(searcher);
}

/* Discs thrown at the board give passes, wipe-outs and games that end with squares left. */
static void solves_lopsided_boards(void **state) {
    enum { COUNT = 600, EMPTIES = 6 };
    Searcher *searcher = open_rounds(state, 2);
    static Position positions[COUNT];
    static Solution solutions[COUNT];
    uint64_t seed = 2;
    int passes = 0, over = 0, wiped = 0;
    for (int i = 0; i < COUNT; i++) {
        positions[i] = position_start(4, 6);
        for (Squares left = position_squares(positions + i); left;)
            position_put(positions + i, squares_take(&left),
                         (int)(suite_random(&seed) % 16) < i % 17 ? BLACK : WHITE);
        for (int n = 0; n < EMPTIES; n++)
            position_put(positions + i,
                         square_at((int)(suite_random(&seed) % 4), (int)(suite_random(&seed) % 6)),
                         NOBODY);
    }
    solve_at_forks(searcher, positions, COUNT, EMPTIES, solutions);
    for (int i = 0; i < COUNT; i++) {
        if (!search_verify(positions + i, solutions[i].score, solutions[i].move, &failure))
            fail_msg("board %d: %s", i, failure.message);
        passes += solutions[i].move == MOVE_PASS, over += solutions[i].move == MOVE_NONE;
        wiped += solutions[i].move >= 0 && solutions[i].score == -24;
    }
    assert_true(passes && over && wiped);
    searcher_close(searcher);
}

/* So few endings leave most threads idle, so they fork deeply, and their moves end in any order. On
 * this board many have passes, and more than one best move. */
static void forks_change_neither_score_nor_move(void **state) {
    enum { COUNT = 400, EMPTIES = 12 };
    Searcher *searcher = open_rounds(state, 2), *twin = open_on(&cpu, DEVICE_CPU, SEARCH_ROUNDS, 1);
    static Position positions[COUNT];
    static Solution solutions[COUNT], together[COUNT];
    uint64_t seed = 3;
    for (int i = 0; i < COUNT; i++)
        positions[i] = positions_random(4, 6, EMPTIES, &seed);
    for (int i = 0, at_once = device.gpu ? COUNT : 2; i < COUNT; i += at_once)
        solve_at_forks(searcher, positions + i, at_once, EMPTIES, solutions + i);
    assert_right(positions, COUNT, solutions);
    solve_at_forks(twin, positions, COUNT, EMPTIES, together);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(solutions[i].move, together[i].move);
    searcher_close(twin);
    searcher_close(searcher);
}

static void count_reports(void *reports, size_t done) {
    (void)done;
    ++*(int *)reports;
}

static void a_large_batch_comes_in_portions(void **state) {
    enum { KINDS = 997, EMPTIES = 5 };
    Searcher *searcher = open_rounds(state, 2);
    assert_true(searcher_prepare(searcher, 6, 4, &failure));
    assert_int_equal(forks_portion(searcher, 10, EMPTIES), 0);
    size_t count = 2 * forks_portion(searcher, 1 << 30, EMPTIES) + KINDS;
    Position *positions = calloc(count, sizeof *positions);
    Solution *solutions = calloc(count, sizeof *solutions);
    uint64_t seed = 4;
    int reports = 0;
    for (size_t i = 0; i < count; i++)
        positions[i] = i < KINDS ? positions_random(6, 4, EMPTIES, &seed) : positions[i % KINDS];
    assert_true(
        search_solve_all(searcher, positions, count, solutions, count_reports, &reports, &failure));
    assert_in_range(reports, 3, 4);
    assert_right(positions, KINDS, solutions);
    for (size_t i = KINDS; i < count; i++)
        assert_true(solutions[i].score == solutions[i % KINDS].score &&
                    solutions[i].move == solutions[i % KINDS].move);
    free(positions);
    free(solutions);
    searcher_close(searcher);
}

static void a_batch_of_bigger_positions_is_left_to_rounds(void **state) {
    enum { COUNT = 3, EMPTIES = ENDINGS_MAX_EMPTIES + 1 };
    Searcher *searcher = open_rounds(state, 2);
    Position positions[COUNT];
    Solution solutions[COUNT];
    uint64_t seed = 5;
    for (int i = 0; i < COUNT; i++)
        positions[i] = positions_random(4, 6, EMPTIES - i, &seed);
    assert_true(search_solve_all(searcher, positions, COUNT, solutions, NULL, NULL, &failure));
    assert_int_equal(forks_portion(searcher, 1000000, EMPTIES), 0);
    assert_right(positions, COUNT, solutions);
    searcher_close(searcher);
}

/* An ending, and below it a fork that is cut off while two of its jobs are under way. */
static void late_jobs_are_judged_by_what_has_ended(void **state) {
    (void)state;
    Fork forks[] = {{.above.fork = -1, .best = fork_key(10, 2), .alpha = -65, .beta = 65},
                    {.best = fork_key(-20, 1), .unfinished = 2, .alpha = -21, .beta = -20}};
    EndingBatch batch = {.count = 1, .answers = &(EndingAnswer){0}, .forks = forks};
    Setting setting = {.area = 64};
    EndingJob earlier = {.rank = 1}, later = {.rank = 3}, dropped = {1, 0, -21, -20};
    assert_true(job_aim(&batch, &setting, &earlier, WALK_NO_SCORE) && earlier.ceiling == 10);
    assert_true(job_aim(&batch, &setting, &later, WALK_NO_SCORE) && later.ceiling == 11);
    assert_false(job_finish(&batch, &setting, &dropped, 0));
    assert_int_equal(key_score(forks[1].best), -20);
}

static DeviceChoice twins = DEVICE_CPU, kernels = DEVICE_GPU;

#define ON_BOTH(test)                                                                              \
    {#test " (twins)", test, NULL, NULL, &twins}, {                                                \
#test " (kernels)", test, NULL, NULL, &kernels                                             \
    }

SUITE(cmocka_unit_test(late_jobs_are_judged_by_what_has_ended),
      ON_BOTH(solves_every_size_and_number_of_empties), ON_BOTH(solves_lopsided_boards),
      ON_BOTH(forks_change_neither_score_nor_move), ON_BOTH(a_large_batch_comes_in_portions),
      ON_BOTH(a_batch_of_bigger_positions_is_left_to_rounds))
