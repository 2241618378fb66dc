/* Plays two GTP engines against each other and prints the first one's score with its error.
 *
 *     match --jobs 15 --share A 'build/warpwalk gtp --time 0.1' '/usr/games/gtp-rhino -l 5'
 *
 * Each balanced opening is played twice, the engines changing colours. The runner is the referee:
 * it checks every move, knows when the game is over, and neither sends nor asks for a pass. */
#include <getopt.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boards/game_write.h"
#include "boards/notation.h"
#include "engine/othello/search/level.h"
#include "engine/othello/search/pvs.h"
#include "engine/othello/search/weights.h"
#include "tests/support/gtp_engine.h"
#include "tui/cli/options.h"

static const char usage[] =
    "usage: match [--games 60] [--jobs 1] [--share A|B|AB] [--size 8x8] [--seed 1] [--solve 0]\n"
    "             [--apart] [--verbose] A B\n"
    "  A, B       the commands that start the two engines\n"
    "  --jobs     games to play at once, each with its own engines\n"
    "  --share    start this engine once, and let it serve the games in turn: for one on a GPU\n"
    "  --apart    two shared engines are on different devices, and may think at the same time\n"
    "  --solve    play perfectly for both engines from this many empty squares\n"
    "  --verbose  print each game as GGF on standard error";

typedef struct {
    const char *commands[2];
    int games, jobs, seed, solved_empties, width, height;
    bool shared[2], apart, verbose;
} Settings;

/* The first engine is Black in the even games. */
static Color color_of(int engine, int index) {
    return (engine + index) % 2 ? WHITE : BLACK;
}

static bool is_repeat(const Game *games, int index) {
    for (int symmetry = 0; symmetry < position_symmetries(&games[index].position); symmetry++) {
        Position turned = position_turn(&games[index].position, symmetry);
        for (int earlier = 0; earlier < index; earlier += 2)
            if (position_equal(&turned, &games[earlier].position))
                return true;
    }
    return false;
}

/* Engines that always answer alike would only replay a repeated opening, and shrink the error. */
static bool choose_openings(const Settings *settings, Game *games, Failure *failure) {
    enum { MAX_REPEATS = 100 };
    Position start = position_start(settings->width, settings->height);
    uint64_t seed = (uint64_t)settings->seed << 32;
    for (int index = 0, repeats = 0; index < settings->games;) {
        int moves[OPENING_MAX_MOVES],
            count = opening_balanced(start.width, start.height, seed++, moves);
        game_begin(&games[index], &start);
        for (int i = 0; i < count; i++)
            game_play(&games[index], moves[i]);
        if (!is_repeat(games, index)) {
            games[index + 1] = games[index];
            index += 2;
            repeats = 0;
        } else if (++repeats == MAX_REPEATS) {
            return fail(failure, STATUS_INPUT, "this board has openings for only %d games", index);
        }
    }
    return true;
}

typedef struct {
    const Settings *settings;
    Game *games;
    GtpEngine shared[2];
    pthread_mutex_t turns[2];
    atomic_int next;
    int finished, half_points;
    Failure *failure;
} Match;

static bool play_perfectly(Game *game, Failure *failure) {
    Pvs pvs = {.threads = 1};
    return weights_model(game->start.width, game->start.height, &pvs.model, failure) &&
           game_play(game, pvs_methods(&pvs.model)->solve(&pvs, &game->position).move);
}

/* A shared engine thinks about one game at a time, and so do two that may be on one GPU. */
static bool play_move(Match *match, GtpEngine own[2], int index, Failure *failure) {
    Game *game = &match->games[index];
    if (position_must_pass(&game->position))
        game_play(game, MOVE_PASS);
    if (position_empties(&game->position) <= match->settings->solved_empties)
        return play_perfectly(game, failure);
    int engine = game->position.mover != color_of(0, index);
    if (!match->settings->shared[engine])
        return gtp_move(&own[engine], game, failure);
    pthread_mutex_t *turn = match->turns + (match->settings->apart && engine);
    pthread_mutex_lock(turn);
    bool moved = gtp_move(&match->shared[engine], game, failure);
    pthread_mutex_unlock(turn);
    return moved;
}

static int score_of(const Game *games, int index) {
    return position_score(&games[index].position, color_of(0, index));
}

static int half_points(int score) {
    return (score > 0) + (score >= 0);
}

static void report_game(Match *match, int index) {
    Game *game = &match->games[index];
    int score = score_of(match->games, index);
    match->half_points += half_points(score);
    match->finished++;
    for (int engine = 0; engine < 2; engine++) {
        const char *command = match->settings->commands[engine];
        game_set_text(game->players[color_of(engine, index)], command, strlen(command));
    }
    if (match->settings->verbose)
        fprintf(stderr, "%s\n", game_write_ggf(game).text);
    else
        fprintf(stderr, "game %d: A as %s %+d; A has %g of %d\n", index + 1,
                notation_color(color_of(0, index)), score, match->half_points / 2.0,
                match->finished);
}

static bool start_engines(const Settings *settings, bool shared, GtpEngine engines[2],
                          Failure *failure) {
    for (int i = 0; i < 2; i++)
        if (settings->shared[i] == shared &&
            !gtp_start(&engines[i], settings->commands[i], failure))
            return false;
    return true;
}

static void play_games(Match *match) {
    GtpEngine own[2] = {0};
    Failure failure = {0};
    bool going = start_engines(match->settings, false, own, &failure);
    for (int index; going && (index = match->next++) < match->settings->games;) {
        while (going && !position_over(&match->games[index].position))
            going = play_move(match, own, index, &failure);
#pragma omp critical
        if (going)
            report_game(match, index);
    }
    if (!going) {
        atomic_store(&match->next, match->settings->games);
#pragma omp critical
        failure_set(match->failure, failure.status, "%s", failure.message);
    }
    gtp_stop(&own[0]);
    gtp_stop(&own[1]);
}

static bool play_all(const Settings *settings, Game *games, Failure *failure) {
    Match match = {settings, games, .turns = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER},
                   .failure = failure};
    if (start_engines(settings, true, match.shared, failure)) {
#pragma omp parallel num_threads(settings->jobs)
        play_games(&match);
    }
    gtp_stop(&match.shared[0]);
    gtp_stop(&match.shared[1]);
    return failure->status == STATUS_OK;
}

static void print_times(const Settings *settings, const Game *games, int engine) {
    double sum = 0, longest = 0;
    int moves = 0;
    for (int index = 0; index < settings->games; index++)
        for (int ply = 0; ply < games[index].plies; ply++) {
            double seconds = games[index].seconds[ply];
            if (seconds > 0 && game_mover_at(&games[index], ply) == color_of(engine, index)) {
                sum += seconds;
                longest = fmax(longest, seconds);
                moves++;
            }
        }
    printf("%c: %s (%.3f s a move, at most %.3f)\n", 'A' + engine, settings->commands[engine],
           sum / fmax(moves, 1), longest);
}

/* The two games of an opening are not independent, so the error is that of the pairs' scores. */
static void print_score(const Settings *settings, const Game *games) {
    int outcomes[3] = {0}, pairs = settings->games / 2, discs = 0;
    double sum = 0, squares = 0;
    for (int pair = 0; pair < pairs; pair++) {
        double points = 0;
        for (int index = 2 * pair; index < 2 * pair + 2; index++) {
            int score = score_of(games, index), halves = half_points(score);
            outcomes[halves]++;
            points += halves / 4.0;
            discs += score;
        }
        sum += points;
        squares += points * points;
    }
    printf("A scores %.1f%%", 100 * sum / pairs);
    if (pairs > 1)
        printf(" +- %.1f (one standard error)",
               100 * sqrt(fmax(0, squares - sum * sum / pairs) / (pairs - 1) / pairs));
    printf(" over %d games: %d won, %d drawn, %d lost, %+.1f discs a game\n", settings->games,
           outcomes[2], outcomes[1], outcomes[0], (double)discs / settings->games);
}

static bool parse_flag(int flag, Settings *settings, Failure *failure) {
    switch (flag) {
    case 'g':
        return options_integer("--games", optarg, 2, 100000, &settings->games, failure);
    case 'j':
        return options_integer("--jobs", optarg, 1, 256, &settings->jobs, failure);
    case 'r':
        return options_integer("--seed", optarg, 0, INT32_MAX, &settings->seed, failure);
    case 'e':
        return options_integer("--solve", optarg, 0, 18, &settings->solved_empties, failure);
    case 's':
        return notation_parse_size(optarg, &settings->width, &settings->height) ||
               fail(failure, STATUS_INPUT, NOTATION_SIZE_RULE);
    case 'S':
        settings->shared[0] = strpbrk(optarg, "Aa");
        settings->shared[1] = strpbrk(optarg, "Bb");
        return (*optarg && !optarg[strspn(optarg, "ABab")]) ||
               fail(failure, STATUS_INPUT, "--share takes A, B or AB");
    case 'a':
        settings->apart = true;
        return true;
    case 'v':
        settings->verbose = true;
        return true;
    default:
        return fail(failure, STATUS_INPUT, "%s", usage);
    }
}

static bool parse_settings(int argc, char **argv, Settings *settings, Failure *failure) {
    static const struct option flags[] = {
        {"games", required_argument, NULL, 'g'},
        {"jobs", required_argument, NULL, 'j'},
        {"seed", required_argument, NULL, 'r'},
        {"size", required_argument, NULL, 's'},
        {"share", required_argument, NULL, 'S'},
        {"solve", required_argument, NULL, 'e'},
        {"verbose", no_argument, NULL, 'v'},
        {"apart", no_argument, NULL, 'a'},
        {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;)
        if (!parse_flag(flag, settings, failure))
            return false;
    if (argc - optind != 2)
        return fail(failure, STATUS_INPUT, "%s", usage);
    settings->commands[0] = argv[optind];
    settings->commands[1] = argv[optind + 1];
    return settings->games % 2 == 0 ||
           fail(failure, STATUS_INPUT, "--games must be even: each opening is played twice");
}

static bool run_match(const Settings *settings, Failure *failure) {
    Game *games = calloc(settings->games, sizeof *games);
    if (!games)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    bool played = choose_openings(settings, games, failure) && play_all(settings, games, failure);
    if (played) {
        print_times(settings, games, 0);
        print_times(settings, games, 1);
        print_score(settings, games);
    }
    free(games);
    return played;
}

int main(int argc, char **argv) {
    Settings settings = {.games = 60, .jobs = 1, .seed = 1, .width = 8, .height = 8};
    Failure failure = {0};
    signal(SIGPIPE, SIG_IGN);
    if (!parse_settings(argc, argv, &settings, &failure) || !run_match(&settings, &failure))
        fprintf(stderr, "match: %s\n", failure.message);
    return (int)failure.status;
}
