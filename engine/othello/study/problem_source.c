/* Hands out problems, one after another. */
#include "engine/othello/study/problem_source.h"

#include <string.h>
#include <sys/param.h>

#include "boards/game_write.h"
#include "engine/othello/study/generator.h"

static bool is_wanted(const ProblemSource *source, int index) {
    return !source->only || source->only == index + 1;
}

static bool is_board(const ProblemSource *source, const Game *game) {
    int score;
    return !source->own_games && !game_result(game, &score);
}

/* Why a record gives no problem; or empty. */
static Snippet objection(const ProblemSource *source, int index) {
    const GameEntry *entry = &source->list.entries[index];
    int empties = position_empties(&entry->game.position);
    if (entry->problem)
        return snippet_of("%s", entry->problem);
    if (is_board(source, &entry->game) && empties > PROBLEM_MAX_EMPTIES)
        return snippet_of("position %d has %d empty squares, and a problem has at most %d",
                          index + 1, empties, PROBLEM_MAX_EMPTIES);
    if (!entry->game.plies && position_over(&entry->game.position))
        return snippet_of("in position %d the game is over", index + 1);
    return (Snippet){""};
}

bool problem_source_survey(const ProblemSource *source, const char *path, ProblemSurvey *survey,
                           Failure *failure) {
    int boards = 0, games = 0, left_out = 0, empties = 0;
    Snippet first = {""};
    if (source->only > source->list.count)
        return fail(failure, STATUS_INPUT, "%s: there is no game %d: the last is game %d", path,
                    source->only, source->list.count);
    for (int i = 0; i < source->list.count; i++) {
        if (!is_wanted(source, i))
            continue;
        const Game *game = &source->list.entries[i].game;
        Snippet why = objection(source, i);
        if (*why.text)
            first = left_out++ ? first : why;
        else if (is_board(source, game))
            boards++, empties = MAX(empties, position_empties(&game->position));
        else
            games++;
    }
    *survey = (ProblemSurvey){.count = games ? 0 : boards, .empties = empties};
    if (left_out)
        survey->note = snippet_of("%d left out: %.200s", left_out, first.text);
    return boards || games || fail(failure, STATUS_INPUT, "%s: %s", path, first.text);
}

/* "Ada - Bo, 2025", or the number of the record. */
static Snippet describe(const Game *game, int index) {
    if (!*game->players[BLACK] && !*game->players[WHITE])
        return snippet_of("%s", *game->event ? game->event : snippet_of("Game %d", index + 1).text);
    return snippet_of("%s - %s%s%.10s", game_player_name(game, BLACK),
                      game_player_name(game, WHITE), *game->date ? ", " : "", game->date);
}

static Problem problem_at(const Game *game, int ply) {
    Problem problem = {.position = game_position_at(game, ply),
                       .last = ply ? game->moves[ply - 1] : MOVE_NONE,
                       .played = ply < game->plies ? game->moves[ply] : MOVE_NONE};
    position_play(&problem.position, MOVE_PASS);
    return problem;
}

static bool may_have_erred(const ProblemSource *source, const Game *game, int ply) {
    Position position = game_position_at(game, ply);
    return position_empties(&position) <= source->empties &&
           squares_count(position_moves(&position)) > 1 &&
           (source->color == NOBODY
                ? strncmp(game->players[position.mover], "warpwalk", strlen("warpwalk")) != 0
                : source->color == position.mover);
}

/* Goes on from source->ply. */
static bool find_mistake(ProblemSource *source, const Game *game, Searcher *searcher,
                         const atomic_bool *stop, Problem *problem, Failure *failure) {
    for (; source->ply < game->plies; source->ply++) {
        BookMoves scores;
        if (!may_have_erred(source, game, source->ply))
            continue;
        *problem = problem_at(game, source->ply);
        if (!problem_score(searcher, &problem->position, stop, &scores, failure))
            return false;
        if (problem_goal(&scores, problem->played) != GOAL_BEST ||
            scores.moves->score - book_find_move(&scores, problem->played)->score >=
                PROBLEM_MISTAKE)
            return true;
    }
    return false;
}

bool problem_source_next(ProblemSource *source, Searcher *searcher, const atomic_bool *stop,
                         Problem *problem, Failure *failure) {
    const GameList *list = &source->list;
    if (!list->count)
        return generator_next(searcher, source->level, &source->seed, stop, problem, failure);
    for (; source->entry < list->count; source->entry++, source->ply = 0) {
        int index = source->own_games ? list->count - 1 - source->entry : source->entry;
        const Game *game = &list->entries[index].game;
        if (!is_wanted(source, index) || *objection(source, index).text)
            continue;
        if (is_board(source, game)) {
            *problem = problem_at(game, game->plies);
            problem->origin = snippet_of("%s", game->event);
            source->entry++;
            return true;
        }
        if (find_mistake(source, game, searcher, stop, problem, failure)) {
            problem->origin = snippet_of("%.200s, move %d", describe(game, index).text,
                                         game_moves_before(game, source->ply++) + 1);
            return true;
        }
        if (failure->status || (stop && *stop))
            return false;
    }
    return false;
}
