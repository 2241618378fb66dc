/* Writing a game as text that boards/game_list.h reads back. No text ends in a newline. */
#pragma once

#include "boards/game.h"

typedef struct {
    char text[6144];
} GameText;

/* The player's name, or "Black" or "White" if the game has none. */
const char *game_player_name(const Game *game, Color color);

/* The moves alone, passes left out: "f5d6c3". */
GameText game_write_moves(const Game *game);
/* The moves, after the size ("6x6 c2b4") or the board if the game has not the usual 8x8 start. */
GameText game_write_transcript(const Game *game);
/* One line of GGF, with players, clocks, the time of each move and the result. */
GameText game_write_ggf(const Game *game);
