/* warpwalk solve: the best move and score of each position, exact unless limited. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "boards/notation.h"
#include "engine/games/verify.h"
#include "engine/search/watch.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/cli/print.h"
#include "tui/cli/progress.h"
#include "tui/commands/othello/setup.h"

typedef struct {
    const Options *options;
    Engine engine;
    PositionSet set;
    Solution *solutions;
    char *device_json;
    size_t printed;
    double read, compute, resumed; /* `resumed`: when the searcher last got control */
    uint64_t nodes;
} Solve;

/* The end of a row, which the positions that were solved together share. Rows are written without
 * Jansson, which would take longer over a large file than the GPU does. */
typedef struct {
    char text[768];
} RowEnd;

/* Each position has its share of the time, so that the rows add up. */
static RowEnd row_end(const Solve *solve, double seconds, const SearchResult *search) {
    char line[8 * SEARCH_MAX_LINE] = "", depth[64] = "";
    for (int i = 0; search && i < search->line_length; i++)
        sprintf(line + strlen(line), "%s%s", i ? " " : "", notation_move(search->line[i]).text);
    bool exact = !search || search->proof;
    RowEnd end;
    if (solve->options->json) {
        if (search)
            sprintf(depth, "\"depth\": %d, \"confidence\": %d, \"line\": \"", search->depth,
                    search->confidence);
        snprintf(end.text, sizeof end.text,
                 "\"exact\": %s, %s%s%s\"device\": %s, \"seconds\": {\"read\": %.6g, "
                 "\"transfer\": 0.0, \"compute\": %.6g}}",
                 exact ? "true" : "false", depth, line, search ? "\", " : "", solve->device_json,
                 solve->read / (double)solve->set.count, seconds);
    } else {
        if (!exact)
            sprintf(depth, search->confidence < 100 ? "%d at %d%%" : "%d", search->depth,
                    search->confidence);
        snprintf(end.text, sizeof end.text, "%9s  %*s%s%s", timing_text(seconds).text,
                 *line ? -9 : 0, exact ? "exact" : depth, *line ? "  " : "", line);
    }
    return end;
}

static void print_row(const Solve *solve, size_t index, const RowEnd *end) {
    const Solution *solution = &solve->solutions[index];
    ShortText move = notation_move(solution->move);
    int empties = position_empties(&solve->set.positions[index]);
    if (solve->options->json) {
        const char *quote = solution->move == MOVE_NONE ? "" : "\"";
        printf("{\"position\": %zu, \"empties\": %d, \"score\": %d, \"move\": %s%s%s, "
               "\"nodes\": %" PRIu64 ", %s\n",
               index + 1, empties, solution->score, quote, *quote ? move.text : "null", quote,
               solution->nodes, end->text);
        return;
    }
    if (!index)
        printf("%6s  Empties  Move  Score  %14s  %9s  %s\n", "#", "Nodes", "Time",
               strlen(end->text) > 16 ? "Depth      Line" : "Depth");
    printf("%6zu  %7d  %-4s  %+5d  %14" PRIu64 "  %s\n", index + 1, empties, move.text,
           solution->score, solution->nodes, end->text);
}

static void print_up_to(Solve *solve, size_t done, const SearchResult *search) {
    if (done <= solve->printed)
        return;
    double seconds = timing_now() - solve->resumed;
    RowEnd end = row_end(solve, seconds / (double)(done - solve->printed), search);
    solve->compute += seconds;
    progress_clear();
    for (; solve->printed < done; solve->printed++) {
        solve->nodes += solve->solutions[solve->printed].nodes;
        print_row(solve, solve->printed, &end);
    }
    /* A pipe sees slow results at once, and quick ones by the block. */
    if (seconds > 0.01)
        fflush(stdout);
    progress_update((double)done / (double)solve->set.count);
    solve->resumed = timing_now();
}

static void on_solved(void *context, size_t done) {
    print_up_to(context, done, NULL);
}

static bool search_one(Solve *solve, size_t index, Run *run, Failure *failure) {
    SearchRequest request = {
        .depth = solve->options->depth, .seconds = solve->options->time, .run = run};
    SearchResult result;
    if (!search_position(solve->engine.searcher, &solve->set.positions[index], &request, &result,
                         failure))
        return false;
    solve->solutions[index] = (Solution){result.score, result.move, result.nodes};
    print_up_to(solve, index + 1, &result);
    return true;
}

static bool search_traced(Solve *solve, Failure *failure) {
    const Options *options = solve->options;
    RunSetup setup = {.device = &solve->engine.device,
                      .kernel = options->kernel,
                      .title = options->arguments[0] ? options->arguments[0] : "position",
                      .trace_path = options->trace};
    RunKind kind = search_run_kind(solve->engine.searcher);
    Run *run = run_open(&setup, &kind, failure);
    if (!run)
        return false;
    bool searched = search_one(solve, 0, run, failure);
    return run_close(run, NULL) && searched;
}

static bool search_all(Solve *solve, Failure *failure) {
    const Options *options = solve->options;
    size_t count = solve->set.count;
    progress_start("solving");
    solve->resumed = timing_now();
    if (options->trace)
        return search_traced(solve, failure);
    if (count > 1 && !(options->given & (FLAG(DEPTH) | FLAG(TIME)))) {
        if (!search_solve_all(solve->engine.searcher, solve->set.positions, count, solve->solutions,
                              on_solved, solve, failure))
            return false;
        print_up_to(solve, count, NULL);
    }
    while (solve->printed < count)
        if (!search_one(solve, solve->printed, NULL, failure))
            return false;
    return true;
}

static bool read_positions(const Options *options, PositionSet *set, Failure *failure) {
    const char *path = options->arguments[0];
    FlagSet limits = FLAG(DEPTH) | FLAG(TIME);
    if (!path && !(options->given & (FLAG(MOVES) | FLAG(SIZE) | limits)))
        return fail(failure, STATUS_INPUT,
                    "solve needs FILE.obf, --moves or --size; see warpwalk solve --help");
    if (options->verify && (options->given & limits))
        return fail(failure, STATUS_INPUT,
                    "--verify checks exact scores: leave out --depth and --time");
    Game game;
    bool read = path && !options->moves
                    ? position_set_open(path, options->size.width, options->size.height,
                                        options->game, set, failure)
                    : setup_game(options, path, &game, failure) &&
                          position_set_add(set, &game.position, NULL, failure);
    if (read && options->trace && set->count > 1)
        return fail(
            failure, STATUS_INPUT,
            "--trace saves one search, but there are %zu positions: choose one with --game N",
            set->count);
    return read && (!options->verify || verify_can_check(set, failure));
}

static bool run_solve(Solve *solve, Failure *failure) {
    double started = timing_now();
    if (!read_positions(solve->options, &solve->set, failure))
        return false;
    solve->read = timing_now() - started;
    if (!setup_engine(solve->options, &solve->engine, failure))
        return false;
    json_t *device = line_text(solve->engine.device.name);
    solve->device_json = json_dumps(device, JSON_ENCODE_ANY);
    json_decref(device);
    solve->solutions = calloc(solve->set.count, sizeof *solve->solutions);
    if (!solve->solutions || !solve->device_json)
        return fail(failure, STATUS_SYSTEM, "out of memory for %zu positions", solve->set.count);
    if (!search_all(solve, failure))
        return false;
    setup_print_timing(&solve->engine, solve->read, solve->compute, solve->nodes);
    if (solve->set.count > 1)
        print_remark("%zu positions, %.*f a second", solve->set.count,
                     solve->compute > 0.01 * (double)solve->set.count ? 2 : 0,
                     (double)solve->set.count / solve->compute);
    size_t by_file;
    if (!solve->options->verify)
        return true;
    if (!verify_solutions(&solve->set, solve->solutions, &by_file, failure))
        return false;
    print_remark("verified: %zu by plain negamax, %zu against the file's scores",
                 solve->set.count - by_file, by_file);
    return true;
}

bool command_solve(const Options *options, Failure *failure) {
    Solve solve = {.options = options};
    bool done = run_solve(&solve, failure);
    if (solve.engine.searcher)
        searcher_close(solve.engine.searcher);
    position_set_free(&solve.set);
    free(solve.solutions);
    free(solve.device_json);
    return done;
}
