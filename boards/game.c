/* Playing, taking back and scoring the moves of a game. */
#include "boards/game.h"

#include <stdio.h>
#include <string.h>

#include "boards/notation.h"

void game_begin(Game *game, const Position *start) {
    *game = (Game){.start = *start, .position = *start};
}

/* The length of the well-formed UTF-8 character at `text`, or 0. */
static size_t character_length(const unsigned char *text, size_t length) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    size_t size = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
    if (*text < 0xc0 || *text > 0xf4 || size > length)
        return 0;
    unsigned code = *text & 0x7fu >> size;
    for (size_t i = 1; i < size; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= smallest[size] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

void game_set_text(char field[GAME_NAME_SIZE], const char *text, size_t length) {
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        const unsigned char *next = (const unsigned char *)text + at;
        size_t size = character_length(next, length - at);
        bool blank =
            *next <= ' ' || *next == 0x7f || (size == 2 && *next == 0xc2 && next[1] <= 0xa0);
        size_t written = blank || !size ? 1 : size;
        if (used + written >= GAME_NAME_SIZE)
            break;
        if (!blank || (used && field[used - 1] != ' ')) {
            memcpy(field + used, blank ? " " : size ? text + at : "?", written);
            used += written;
        }
        at += size ? size : 1;
    }
    used -= used && field[used - 1] == ' ';
    memset(field + used, 0, GAME_NAME_SIZE - used);
}

static void record(Game *game, int move) {
    game->seconds[game->plies] = 0;
    game->moves[game->plies++] = (int16_t)move;
    game->ending = ENDING_NONE;
}

bool game_play(Game *game, int move) {
    Position next = game->position;
    if (!position_play(&next, move)) {
        if (!position_play(&next, MOVE_PASS) || !position_play(&next, move))
            return false;
        record(game, MOVE_PASS);
    }
    record(game, move);
    game->position = next;
    return true;
}

bool game_undo(Game *game) {
    if (!game->plies)
        return false;
    game_truncate(game, game->plies - 1);
    return true;
}

void game_truncate(Game *game, int plies) {
    if (plies < 0 || plies >= game->plies)
        return;
    game->position = game_position_at(game, plies);
    game->plies = plies;
    game->ending = ENDING_NONE;
}

Position game_position_at(const Game *game, int ply) {
    Position position = game->start;
    for (int i = 0; i < ply && i < game->plies; i++)
        position_play(&position, game->moves[i]);
    return position;
}

Color game_mover_at(const Game *game, int ply) {
    return ply % 2 ? color_other(game->start.mover) : game->start.mover;
}

int game_moves_before(const Game *game, int ply) {
    int count = 0;
    for (int i = 0; i < ply && i < game->plies; i++)
        count += game->moves[i] != MOVE_PASS;
    return count;
}

void game_forfeit(Game *game, Color loser, Ending ending) {
    int area = game->start.width * game->start.height;
    game->ending = ending;
    game->ending_score = loser == BLACK ? -area : area;
}

bool game_result(const Game *game, int *score) {
    if (game->ending == ENDING_NONE && !position_over(&game->position))
        return false;
    *score = game->ending ? game->ending_score : position_score(&game->position, BLACK);
    return true;
}

ResultText game_result_text(const Game *game) {
    ResultText result = {"unfinished"};
    int score, area = game->start.width * game->start.height;
    if (!game_result(game, &score))
        return result;
    if (game->ending == ENDING_RESIGNED || game->ending == ENDING_TIME)
        snprintf(result.text, sizeof result.text, "%s %s",
                 notation_color(score < 0 ? BLACK : WHITE),
                 game->ending == ENDING_TIME ? "lost on time" : "resigned");
    else
        snprintf(result.text, sizeof result.text, "%d-%d", (area + score) / 2, (area - score) / 2);
    return result;
}
