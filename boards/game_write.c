/* Writes transcripts and GGF. */
#include "boards/game_write.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "boards/notation.h"

__attribute__((format(printf, 2, 3))) static void append(GameText *out, const char *format, ...) {
    size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

const char *game_player_name(const Game *game, Color color) {
    return *game->players[color] ? game->players[color] : notation_color(color);
}

GameText game_write_moves(const Game *game) {
    GameText out = {""};
    char *next = out.text;
    for (int ply = 0; ply < game->plies; ply++)
        if (game->moves[ply] != MOVE_PASS)
            next = stpcpy(next, notation_move(game->moves[ply]).text);
    return out;
}

GameText game_write_transcript(const Game *game) {
    const Position *start = &game->start;
    Position usual = position_start(start->width, start->height);
    GameText out = {""}, moves = game_write_moves(game);
    if (!moves.text[0] || !position_equal(start, &usual))
        append(&out, "%s%s", notation_board(start).text, moves.text[0] ? " " : "");
    else if (start->width != 8 || start->height != 8)
        append(&out, "%dx%d ", start->width, start->height);
    append(&out, "%s", moves.text);
    return out;
}

/* GGF has no escapes, so a name gives up its square brackets and backslashes. */
static void append_name(GameText *out, const char *property, const char *name) {
    if (!*name)
        return;
    append(out, "%s[", property);
    for (; *name; name++)
        append(out, "%c", *name == '[' ? '(' : *name == ']' ? ')' : *name == '\\' ? '/' : *name);
    append(out, "]");
}

static void append_hundredths(GameText *out, const char *whole_format, long hundredths) {
    append(out, whole_format, hundredths / 100);
    if (hundredths % 100)
        append(out, ".%02ld", hundredths % 100);
}

static void append_time(GameText *out, double seconds) {
    long hundredths = lround(seconds * 100);
    append(out, "%02ld:", hundredths / 6000);
    append_hundredths(out, "%02ld", hundredths % 6000);
}

static void append_board(GameText *out, const Position *position) {
    static const char symbols[] = "*O-";
    char size[24];
    snprintf(size, sizeof size, "%dx%d", position->width, position->height);
    if (position->width == position->height)
        *strchr(size, 'x') = 0;
    append(out, "TY[%s]BO[%s", size, size);
    for (Squares left = position_squares(position); left;) {
        int square = squares_take(&left);
        append(out, "%s%c", square_column(square) ? "" : " ",
               symbols[position_at(position, square)]);
    }
    append(out, " %c]", symbols[position->mover]);
}

GameText game_write_ggf(const Game *game) {
    GameText out = {"(;GM[Othello]"};
    append_name(&out, "PC", game->event);
    append_name(&out, "DT", game->date);
    append_name(&out, "PB", game->players[BLACK]);
    append_name(&out, "PW", game->players[WHITE]);
    if (game->clock.base > 0) {
        append(&out, "TI[");
        append_time(&out, game->clock.base);
        append(&out, "/");
        append_time(&out, game->clock.increment);
        append(&out, "]");
    }
    if (game->komi != 0)
        append(&out, "KM[%.4f]", game->komi);
    int score;
    if (game_result(game, &score))
        append(&out, "RE[%+.2f%s]", score - (game_forfeited(game) ? 0 : game->komi),
               game->ending == ENDING_RESIGNED ? ":r"
               : game->ending == ENDING_TIME   ? ":t"
                                               : "");
    else
        append(&out, "RE[?]");
    append_board(&out, &game->start);
    for (int ply = 0; ply < game->plies; ply++) {
        append(&out, "%c[%s", "BW"[game_mover_at(game, ply)],
               notation_move_capitals(game->moves[ply]).text);
        if (game->seconds[ply] > 0)
            append_hundredths(&out, "//%ld", lroundf(game->seconds[ply] * 100));
        append(&out, "]");
    }
    append(&out, ";)");
    return out;
}
