/* warpwalk analyze: every move's score, the best move and the loss, in one game or in many. */
#include "tui/commands/othello/analyze.h"

#include <stdio.h>
#include <string.h>

#include "boards/game_write.h"
#include "boards/notation.h"
#include "engine/base/files.h"
#include "engine/othello/games/game_file.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/cli/print.h"
#include "tui/cli/progress.h"
#include "tui/commands/othello/setup.h"

enum { FEW_GAMES = 20 }; /* more take minutes */

typedef struct {
    const Options *options;
    GameList list;
    bool many;        /* games: each gets a line, and each player a summary */
    int wanted, done; /* how many games */
    Engine engine;
    Judge *judge;
    Review review;
    PlayerSummary summary;
    double read, compute;
} Analysis;

static ReviewLimits limits_of(const Options *options, const Judge *judge) {
    ReviewLimits limits = judge_default_limits(judge);
    if (options->depth || options->time > 0) {
        limits.depth = options->depth;
        limits.book = false;
    }
    limits.seconds = options->time;
    return limits;
}

static bool is_wanted_side(const Analysis *analysis, const Game *game, Color color) {
    const char *player = analysis->options->player;
    return !player || strcasestr(game_player_name(game, color), player);
}

static bool is_wanted(const Analysis *analysis, int number) {
    const GameEntry *entry = &analysis->list.entries[number - 1];
    return (!analysis->options->game || analysis->options->game == number) && !entry->problem &&
           entry->game.plies &&
           (is_wanted_side(analysis, &entry->game, BLACK) ||
            is_wanted_side(analysis, &entry->game, WHITE));
}

static void print_json(const Analysis *analysis, int number, int ply, double seconds) {
    const Game *game = &analysis->review.game;
    const MoveReview *move = &analysis->review.moves[ply];
    MoveVerdict verdict = review_verdict(move);
    Timing share = {.read = analysis->read / analysis->wanted / game->plies,
                    .compute = seconds / game->plies};
    line_print(json_pack("{si si ss ss si ss si si sb sb si so? so? ss?}", "game", number, "ply",
                         ply + 1, "color", game_mover_at(game, ply) == BLACK ? "black" : "white",
                         "move", notation_move(game->moves[ply]).text, "score", move->score, "best",
                         notation_move(move->best).text, "best_score", move->best_score, "loss",
                         move->loss, "exact", move->proof, "book", move->book, "depth", move->depth,
                         "full_depth", move->book ? NULL : json_integer(move->full_depth),
                         "confirmed_depth", move->confirmed ? json_integer(move->confirmed) : NULL,
                         "verdict", verdict == VERDICT_GOOD ? NULL : review_verdict_name(verdict)),
               move->on_gpu ? analysis->engine.device.name : "CPU", &share);
}

static void print_game_line(const Analysis *analysis, int number) {
    const Game *game = &analysis->review.game;
    if (!analysis->done)
        puts("  Game  Discs lost  Mistakes  Blunders  Black - White");
    ReviewTotals black = review_totals(&analysis->review, BLACK),
                 white = review_totals(&analysis->review, WHITE);
    printf("%6d  %4d - %-3d  %3d - %-2d  %3d - %-2d  %s - %s, %s\n", number, black.loss, white.loss,
           black.verdicts[VERDICT_MISTAKE], white.verdicts[VERDICT_MISTAKE],
           black.verdicts[VERDICT_BLUNDER], white.verdicts[VERDICT_BLUNDER],
           game_player_name(game, BLACK), game_player_name(game, WHITE),
           game_result_text(game).text);
}

static void show_progress(void *context, const Review *review) {
    const Analysis *analysis = context;
    progress_update((analysis->done + (double)review->done / review->game.plies) /
                    analysis->wanted);
}

static bool analyze_game(Analysis *analysis, int number, Failure *failure) {
    const Options *options = analysis->options;
    const Game *game = &analysis->list.entries[number - 1].game;
    double started = timing_now();
    review_begin(&analysis->review, game, limits_of(options, analysis->judge));
    if (!review_run(&analysis->review, analysis->judge, NULL, show_progress, analysis, failure))
        return false;
    double seconds = timing_now() - started;
    analysis->compute += seconds;
    progress_clear();
    for (int ply = 0; options->json && ply < game->plies; ply++)
        print_json(analysis, number, ply, seconds);
    if (!options->json && analysis->many)
        print_game_line(analysis, number);
    else if (!options->json)
        review_table_print(&analysis->review, options->ascii);
    fflush(stdout);
    analysis->done++;
    for (Color color = BLACK; color <= WHITE && analysis->many; color++)
        if (is_wanted_side(analysis, game, color) &&
            !summary_add(&analysis->summary, &analysis->review, color, failure))
            return false;
    return true;
}

static bool analyze_games(Analysis *analysis, const char *label, Failure *failure) {
    const GameList *list = &analysis->list;
    if (analysis->wanted > FEW_GAMES)
        print_remark("%d games to review; --game N or --player NAME takes fewer", analysis->wanted);
    progress_start("reviewing");
    for (int number = 1; number <= list->count; number++) {
        if (analysis->many && list->entries[number - 1].problem) {
            progress_clear();
            print_failure("%s: %s", label, list->entries[number - 1].problem);
        }
        if (is_wanted(analysis, number) && !analyze_game(analysis, number, failure))
            return false;
    }
    Engine both = analysis->engine;
    if (both.device.gpu)
        snippet_put(both.device.name, sizeof both.device.name, "%s and CPU",
                    analysis->engine.device.name);
    summary_print(&analysis->summary, analysis->options->json, both.device.name);
    setup_print_timing(&both, analysis->read, analysis->compute, judge_nodes(analysis->judge));
    return !analysis->many || !list->broken ||
           fail(failure, STATUS_INPUT, "%s: %d of %d games cannot be replayed", label, list->broken,
                list->count);
}

static bool choose_games(Analysis *analysis, const char *label, Failure *failure) {
    const Options *options = analysis->options;
    const GameList *list = &analysis->list;
    Game game;
    analysis->many = list->count > 1 && !options->game;
    if (!analysis->many || list->broken == list->count)
        if (!game_file_pick(list, label, options->game ? options->game : 1, &game, failure))
            return false;
    for (int number = 1; number <= list->count; number++)
        analysis->wanted += is_wanted(analysis, number);
    if (!analysis->wanted && options->player)
        return fail(failure, STATUS_INPUT, "%s: no game has a player called '%s'", label,
                    options->player);
    return analysis->wanted || fail(failure, STATUS_INPUT,
                                    "there is no move to analyze: 'warpwalk solve' scores a board");
}

bool command_analyze(const Options *options, Failure *failure) {
    const char *path = options->arguments[0], *label = path ? files_label(path) : "--moves";
    if (!path && !options->moves)
        return fail(failure, STATUS_INPUT,
                    "analyze needs GAMES or --moves; see warpwalk analyze --help");
    Analysis analysis = {.options = options};
    Options tuned = *options; /* a verdict does not depend on the kernel that is asked for */
    tuned.kernel = KERNEL_TUNED;
    double started = timing_now();
    if (!setup_games(options, path, &analysis.list, failure))
        return false;
    analysis.read = timing_now() - started;
    bool done = choose_games(&analysis, label, failure) &&
                setup_engine(&tuned, &analysis.engine, failure) &&
                (analysis.judge = judge_open(analysis.engine.searcher, failure)) &&
                analyze_games(&analysis, label, failure);
    judge_close(analysis.judge);
    searcher_close(analysis.engine.searcher);
    summary_free(&analysis.summary);
    game_list_free(&analysis.list);
    return done;
}
