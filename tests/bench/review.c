/* Times the default review, and checks its marks at 21 to 24 empty squares by exact solves.
 *
 * usage: review GAMES COUNT CACHE [DEPTH EXACT_EMPTIES]
 * It takes the first COUNT games of the file. The solves take longer than the reviews, so they are
 * kept in the file CACHE, a board and its score on each line. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <time.h>

#include "engine/base/device.h"
#include "engine/othello/games/game_file.h"
#include "engine/othello/games/review.h"
#include "tests/support/solved.h"

enum { FIRST_EMPTIES = 21, LAST_EMPTIES = 24 };

typedef struct {
    Searcher *searcher;
    FILE *cache;
    int moves, errors, marked, named; /* `named`: marked as a mistake or a blunder */
    int marks, worse, needless;
    double squares; /* of the errors in the losses */
    int proved;     /* every move with up to this many empty squares */
    double cpu, wall, longest, slowest;
    Failure failure;
} Tally;

static int score_after(Tally *tally, const Position *position, int move) {
    Position after = *position;
    position_play(&after, move);
    int sign = position_play(&after, MOVE_PASS) ? 1 : -1;
    return sign * solved_score(tally->searcher, tally->cache, &after, &tally->failure);
}

static void check_move(Tally *tally, const Position *position, int played, const MoveReview *move) {
    MoveReview truth = {.proof = true, .score = score_after(tally, position, played)};
    truth.best_score = solved_score(tally->searcher, tally->cache, position, &tally->failure);
    truth.loss = truth.best_score - truth.score;
    bool error = review_verdict(&truth) >= VERDICT_MISTAKE;
    bool mark = review_verdict(move) != VERDICT_GOOD;
    tally->moves++;
    tally->squares += pow(move->loss - truth.loss, 2);
    tally->errors += error;
    tally->marked += error && mark;
    tally->named += error && review_verdict(move) >= VERDICT_MISTAKE;
    tally->marks += mark;
    tally->needless += mark && !truth.loss;
    tally->worse += mark && score_after(tally, position, move->best) < truth.score;
}

/* Each game has a judge of its own, as it would have in a run of the command. Limits with no depth
 * stand for the default ones. */
static void check_game(Tally *tally, const Game *game, ReviewLimits limits) {
    static Review review;
    clock_t ticks = clock();
    double started = omp_get_wtime();
    Judge *judge = judge_open(tally->searcher, &tally->failure);
    review_begin(&review, game, judge && !limits.depth ? judge_default_limits(judge) : limits);
    bool done = judge && review_run(&review, judge, NULL, NULL, NULL, &tally->failure);
    judge_close(judge);
    double cpu = (double)(clock() - ticks) / CLOCKS_PER_SEC;
    double wall = omp_get_wtime() - started;
    tally->cpu += cpu, tally->longest = fmax(tally->longest, cpu);
    tally->wall += wall, tally->slowest = fmax(tally->slowest, wall);
    for (int ply = 0; done && ply < game->plies; ply++) {
        Position position = game_position_at(game, ply);
        int empties = position_empties(&position);
        if (!review.moves[ply].proof && empties <= tally->proved)
            tally->proved = empties - 1;
        if (empties >= FIRST_EMPTIES && empties <= LAST_EMPTIES && game->moves[ply] != MOVE_PASS)
            check_move(tally, &position, game->moves[ply], &review.moves[ply]);
    }
}

static void print_tally(const Tally *tally, int games) {
    printf("%d games: %.1f CPU s a game (at most %.1f), %.1f s on the clock (at most %.1f); proved "
           "from %d empty squares; of %d mistakes and "
           "blunders in %d moves, %d marked and %d named so; of %d marks, %d propose a worse move "
           "and %d are on a best move; losses are off by %.2f (root mean square)\n",
           games, tally->cpu / games, tally->longest, tally->wall / games, tally->slowest,
           tally->proved, tally->errors, tally->moves, tally->marked, tally->named, tally->marks,
           tally->worse, tally->needless, sqrt(tally->squares / fmax(tally->moves, 1)));
    fflush(stdout);
}

int main(int argc, char **argv) {
    Tally tally = {.cache = argc == 4 || argc == 6 ? fopen(argv[3], "a+") : NULL,
                   .proved = BOARD_MAX_SQUARES};
    if (!tally.cache) {
        fputs("usage: review GAMES COUNT CACHE [DEPTH EXACT_EMPTIES]\n", stderr);
        return STATUS_INPUT;
    }
    Device device;
    GameList list = {0};
    Failure *failure = &tally.failure;
    if (device_open(DEVICE_AUTO, &device, failure) && game_file_open(argv[1], 0, 0, &list, failure))
        tally.searcher =
            searcher_open(&(SearchSetup){.device = &device, .method = SEARCH_TUNED}, failure);
    ReviewLimits limits = {.book = true};
    if (argc == 6) {
        limits.depth = (int)strtol(argv[4], NULL, 10);
        limits.exact_empties = (int)strtol(argv[5], NULL, 10);
    }
    Game game;
    for (int number = 1; number <= strtol(argv[2], NULL, 10) && !failure->status &&
                         game_file_pick(&list, argv[1], number, &game, failure);
         number++) {
        check_game(&tally, &game, limits);
        print_tally(&tally, number);
    }
    if (failure->status)
        fprintf(stderr, "review: %s\n", failure->message);
    searcher_close(tally.searcher);
    game_list_free(&list);
    fclose(tally.cache);
    return (int)failure->status;
}
