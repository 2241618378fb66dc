/* Plays two GTP engines against each other and prints the first one's score with its error.
 *
 *     match --games 60 'build/warpwalk gtp --time 0.1' '/usr/games/gtp-rhino -l 5'
 *
 * Each balanced opening is played twice, the engines changing colours. The runner is the referee:
 * it checks every move, knows when the game is over, and neither sends nor asks for a pass. */
#include <fcntl.h>
#include <getopt.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "boards/game_write.h"
#include "boards/notation.h"
#include "engine/search/level.h"
#include "tui/cli/options.h"

static const char usage[] =
    "usage: match [--games 60] [--jobs 1] [--size 8x8] [--seed 1] [--verbose] COMMAND COMMAND\n"
    "  --jobs     games to play at once, each with its own two engines\n"
    "  --verbose  print each game as GGF on standard error\n";

typedef struct {
    const char *commands[2];
    int games, jobs, seed, width, height;
    bool verbose;
} Settings;

typedef struct {
    const char *command;
    pid_t process;
    FILE *to, *from;
    char reply[256];
} Player;

static bool player_start(Player *player, const char *command, Failure *failure) {
    *player = (Player){.command = command};
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
        return fail(failure, STATUS_SYSTEM, "no pipe for '%s'", command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    int error = posix_spawn(&player->process, "/bin/sh", &actions, NULL,
                            (char *[]){"sh", "-c", (char *)command, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    player->to = fdopen(input[1], "w");
    player->from = fdopen(output[0], "r");
    return (!error && player->to && player->from) ||
           fail(failure, STATUS_SYSTEM, "cannot start '%s'", command);
}

static void player_stop(Player *player) {
    if (player->to) {
        fputs("quit\n", player->to);
        fclose(player->to);
    }
    if (player->process)
        waitpid(player->process, NULL, 0);
    if (player->from)
        fclose(player->from);
}

/* Sends a command, and keeps the first line of the reply. */
__attribute__((format(printf, 3, 4))) static bool ask(Player *player, Failure *failure,
                                                      const char *format, ...) {
    char question[64], line[sizeof player->reply];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(question, sizeof question, format, arguments);
    va_end(arguments);
    fprintf(player->to, "%s\n", question);
    fflush(player->to);
    player->reply[0] = 0;
    while (fgets(line, sizeof line, player->from)) {
        line[strcspn(line, "\r\n")] = 0;
        if (!player->reply[0] && (line[0] == '=' || line[0] == '?'))
            memcpy(player->reply, line, sizeof line);
        else if (player->reply[0] && !line[0])
            return player->reply[0] == '=' ||
                   fail(failure, STATUS_INPUT, "'%s' answered '%s' with '%s'", player->command,
                        question, player->reply);
    }
    return fail(failure, STATUS_INPUT, "'%s' ended without answering '%s'", player->command,
                question);
}

static const char *const color_names[] = {"black", "white"};

static bool tell_move(Player *player, Color color, int move, Failure *failure) {
    return ask(player, failure, "play %s %s", color_names[color], notation_move(move).text);
}

static bool set_up(Player *player, const Game *game, Failure *failure) {
    int width = game->start.width, height = game->start.height;
    bool ready = (width == height ? ask(player, failure, "boardsize %d", width)
                                  : ask(player, failure, "boardsize %dx%d", width, height)) &&
                 ask(player, failure, "clear_board");
    for (int ply = 0; ready && ply < game->plies; ply++)
        ready = tell_move(player, game_mover_at(game, ply), game->moves[ply], failure);
    return ready;
}

static bool play_move(Player *const sides[2], Game *game, Failure *failure) {
    if (position_must_pass(&game->position))
        game_play(game, MOVE_PASS);
    Color mover = game->position.mover;
    double started = omp_get_wtime();
    if (!ask(sides[mover], failure, "genmove %s", color_names[mover]))
        return false;
    int move = notation_parse_move(sides[mover]->reply + 1);
    if (!game_play(game, move))
        return fail(failure, STATUS_INPUT, "'%s' chose the illegal move '%s' after %s",
                    sides[mover]->command, sides[mover]->reply, game_write_transcript(game).text);
    game->seconds[game->plies - 1] = (float)(omp_get_wtime() - started);
    return tell_move(sides[color_other(mover)], mover, move, failure);
}

/* The first engine is Black in the even games. */
static Color color_of(int engine, int index) {
    return (engine + index) % 2 ? WHITE : BLACK;
}

static bool play_game(Player players[2], int index, Game *game, Failure *failure) {
    Player *sides[2];
    for (int engine = 0; engine < 2; engine++) {
        Color color = color_of(engine, index);
        sides[color] = &players[engine];
        game_set_text(game->players[color], players[engine].command,
                      strlen(players[engine].command));
        if (!set_up(&players[engine], game, failure))
            return false;
    }
    while (!position_over(&game->position))
        if (!play_move(sides, game, failure))
            return false;
    return true;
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

static bool play_all(const Settings *settings, Game *games, Failure *failure) {
    atomic_int next = 0;
#pragma omp parallel num_threads(settings->jobs)
    {
        Player players[2] = {0};
        Failure own = {0};
        bool going = player_start(&players[0], settings->commands[0], &own) &&
                     player_start(&players[1], settings->commands[1], &own);
        for (int index; going && (index = next++) < settings->games;) {
            going = play_game(players, index, &games[index], &own);
            if (going && settings->verbose)
                fprintf(stderr, "%s\n", game_write_ggf(&games[index]).text);
        }
        if (!going) {
            atomic_store(&next, settings->games);
#pragma omp critical
            failure_set(failure, own.status, "%s", own.message);
        }
        player_stop(&players[0]);
        player_stop(&players[1]);
    }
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
           sum / moves, longest);
}

/* The two games of an opening are not independent, so the error is that of the pairs' scores. */
static void print_score(const Settings *settings, const Game *games) {
    int outcomes[3] = {0}, pairs = settings->games / 2, discs = 0;
    double sum = 0, squares = 0;
    for (int pair = 0; pair < pairs; pair++) {
        double points = 0;
        for (int index = 2 * pair; index < 2 * pair + 2; index++) {
            int score = position_score(&games[index].position, color_of(0, index));
            int halves = (score > 0) + (score >= 0);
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
    case 's':
        return notation_parse_size(optarg, &settings->width, &settings->height) ||
               fail(failure, STATUS_INPUT, NOTATION_SIZE_RULE);
    case 'v':
        settings->verbose = true;
        return true;
    default:
        return fail(failure, STATUS_INPUT, "%s", usage);
    }
}

static bool parse_settings(int argc, char **argv, Settings *settings, Failure *failure) {
    static const struct option flags[] = {
        {"games", required_argument, NULL, 'g'}, {"jobs", required_argument, NULL, 'j'},
        {"seed", required_argument, NULL, 'r'},  {"size", required_argument, NULL, 's'},
        {"verbose", no_argument, NULL, 'v'},     {0},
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
