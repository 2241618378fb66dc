/* Puts the state of the table into sentences. */
#include "tui/play/words.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boards/notation.h"
#include "engine/search/level.h"

void words_add(Words *words, const char *format, ...) {
    size_t used = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
}

Words words_title(const Table *table) {
    const Match *match = &table->match;
    const Game *game = &match->line.game;
    Words words = {""};
    words_add(&words, table->storage.status ? "⚠ Not saved" : "Othello");
    if (game->start.width != 8 || game->start.height != 8)
        words_add(&words, " %dx%d", game->start.width, game->start.height);
    if (table->reviewing)
        words_add(&words, " · review");
    else if (match_person(match) != NOBODY)
        words_add(&words, " · you against level %d", match->level);
    else if (!match->human[BLACK])
        words_add(&words, " · level %d against itself", match->level);
    else if (!match_finished(match) && !match->line.variation)
        words_add(&words, " · two players");
    if (*game->event)
        words_add(&words, " · %s", game->event);
    return words;
}

Words words_device(const Table *table) {
    Words words = {""};
    if (table->thought.ready)
        words_add(&words, "%s · %s", table->thought.device.name, table->thought.kernel);
    else
        words_add(&words, "starting the engine…");
    return words;
}

Words words_player(const Table *table, Color color) {
    const Match *match = &table->match;
    const char *name = match->line.game.players[color];
    Words words = {""};
    if (!match->human[color])
        words_add(&words, "Level %d, %s", match->level, level_name(match->level));
    else if (*name)
        words_add(&words, "%s", name);
    else
        words_add(&words, "%s", match_person(match) == color ? "You" : notation_color(color));
    return words;
}

Words words_clock(double seconds) {
    Words words = {""};
    long whole = lround(ceil(seconds));
    words_add(&words, "%ld:%02ld", whole / 60, whole % 60);
    return words;
}

Words words_saved_game(const SavedGame *saved) {
    const Position *position = &saved->game.position;
    Words words = {""};
    words_add(&words, "move %d, %d-%d", game_moves_before(&saved->game, saved->game.plies) + 1,
              squares_count(position->discs[BLACK]), squares_count(position->discs[WHITE]));
    if (saved->human[BLACK] && saved->human[WHITE])
        words_add(&words, ", two players");
    else
        words_add(&words, ", level %d", saved->level);
    return words;
}

static const char *subject(const Table *table, Color color) {
    return match_person(&table->match) == color ? "You" : notation_color(color);
}

Words words_result(const Table *table) {
    const Game *game = &table->match.line.game;
    int score;
    game_result(game, &score);
    Color winner = score > 0 ? BLACK : WHITE;
    int half = game->start.width * game->start.height / 2, margin = abs(score) / 2;
    bool person = match_person(&table->match) == winner;
    Words words = {""};
    if (game->ending == ENDING_RESIGNED || game->ending == ENDING_TIME)
        words_add(&words, "%s.", game_result_text(game).text);
    else if (score == 0)
        words_add(&words, "A draw, %d-%d.", half, half);
    else
        words_add(&words, "%s win%s %d-%d%s", subject(table, winner), person ? "" : "s",
                  half + margin, half - margin, person ? "!" : ".");
    return words;
}

static void add_result(Words *words, const Table *table) {
    const Position *end = &table->match.line.game.position;
    words_add(words, "Game over. %s", words_result(table).text);
    if (position_over(end) && position_empties(end) && position_score(end, BLACK))
        words_add(words, " Empty squares go to the winner.");
}

static void add_last_move(Words *words, const Table *table) {
    const Game *game = &table->match.line.game;
    int ply = table->match.ply - 1;
    bool passed = ply >= 0 && game->moves[ply] == MOVE_PASS;
    if (table->last != MOVE_NONE)
        words_add(words, "%s played %s. ", subject(table, game_mover_at(game, ply - passed)),
                  notation_move(table->last).text);
    if (!passed)
        return;
    Color passer = game_mover_at(game, ply);
    if (match_person(&table->match) == passer)
        words_add(words, "You have no move and must pass. ");
    else
        words_add(words, "%s has no move and passes. ", notation_color(passer));
}

static void add_advice(Words *words, const Table *table) {
    const SearchResult *advice = table_advice(table);
    if (!advice) {
        words_add(words, "Looking…");
        return;
    }
    words_add(words, "%s %s (%+d, ", table->hint ? "Hint:" : "Best is",
              notation_move(advice->move).text, advice->score);
    if (advice->proof)
        words_add(words, "proved).");
    else
        words_add(words, "estimate at depth %d).", advice->depth);
}

static void add_turn(Words *words, const Table *table) {
    const Match *match = &table->match;
    const Game *game = &match->line.game;
    Color mover = table->shown.mover;
    if (!match_at_end(match))
        words_add(words, "Move %d of %d. ", game_moves_before(game, match->ply),
                  game_moves_before(game, game->plies));
    else if (match->paused)
        words_add(words, "Paused: Space goes on. ");
    else if (table_engine_to_move(table))
        words_add(words, "%s is thinking…", notation_color(mover));
    else if (match_person(match) == mover)
        words_add(words, "Your move. ");
    else
        words_add(words, "%s to move. ", notation_color(mover));
    if (table_engine_to_move(table))
        return;
    if (table->scores || table->hint)
        add_advice(words, table);
    else if (!match_at_end(match))
        words_add(words, "End returns; x plays on from here.");
    else if (match->ply < 2 && !match->paused && position_moves(&table->shown)) {
        Squares moves = position_moves(&table->shown);
        words_add(words, "Click a dot, or type %s and Enter.",
                  notation_move(squares_take(&moves)).text);
    }
}

static void add_verdict(Words *words, const Table *table, const MoveReview *move) {
    const Game *game = &table->match.line.game;
    int ply = table->match.ply;
    Verdict verdict = review_verdict(move);
    words_add(words, "Move %d: %s played %s", game_moves_before(game, ply) + 1,
              notation_color(table->shown.mover), notation_move(game->moves[ply]).text);
    if (!move->done) {
        words_add(words, ". Not reviewed yet.");
        return;
    }
    words_add(words, " (%+d), ", move->score);
    if (move->loss == 0) {
        words_add(words, "%s move.",
                  squares_count(position_moves(&table->shown)) == 1 ? "the only" : "the best");
    } else {
        if (verdict != VERDICT_GOOD)
            words_add(words, "%s %s ", verdict == VERDICT_INACCURACY ? "an" : "a",
                      review_verdict_name(verdict));
        words_add(words, "costing %d. Better was %s (%+d).", move->loss,
                  notation_move(move->best).text, move->best_score);
    }
    words_add(words, move->proof ? " Proved." : " Estimated.");
}

Words words_status(const Table *table) {
    const Match *match = &table->match;
    const Review *review = table_review(table);
    Words words = {""};
    if (review && !match_at_end(match)) {
        add_verdict(&words, table, &review->moves[match->ply]);
    } else if (match_at_end(match) && match_finished(match)) {
        add_result(&words, table);
        words_add(&words,
                  review ? " [ and ] go to the mistakes." : " r reviews it; N starts another.");
    } else if (review) {
        words_add(&words, "The game so far. [ and ] go to the mistakes; r goes back to it.");
    } else {
        add_last_move(&words, table);
        add_turn(&words, table);
    }
    return words;
}
