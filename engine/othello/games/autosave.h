/* Keeps the game being played in $XDG_STATE_HOME/warpwalk/games, so that it survives a killed
 * terminal. Each game has a file of its own, locked for as long as a program is playing it, so
 * that two running copies neither overwrite nor offer each other's game. */
#pragma once

#include <time.h>

#include "boards/game_list.h"
#include "boards/game_tree.h"
#include "engine/base/failure.h"
#include "engine/base/state.h"

typedef struct {
    Game game; /* with its clocks */
    int level;
    bool human[2]; /* by Color: a person plays it, not the engine */
    time_t saved;  /* when it was last written; only autosave_resume sets it */
    /* To be written too, or both NULL. `game` is one of the tree's lines. */
    const GameTree *tree;
    const Verdicts *verdicts;
} SavedGame;

/* The caller frees the text, which is NULL if memory ran out. */
char *saved_game_encode(const SavedGame *saved);
/* False if the text is damaged or from a later release. */
bool saved_game_decode(const char *text, SavedGame *saved);
/* Its variations and scores. False if it has none. */
bool saved_game_decode_tree(const char *text, GameTree *tree, Verdicts *verdicts);

/* A claim on one file. Zeroed, it has none yet. */
typedef struct {
    char *path;
    int lock;
} Autosave;

/* Claims the newest game that no running program holds, into an `autosave` that has none. False if
 * there is none. To only look, follow it with autosave_close. Files that are damaged, or from a
 * later release, are passed over and left as they are. */
bool autosave_resume(Autosave *autosave, SavedGame *saved);
/* saved_game_decode_tree, of the game that was just resumed. */
bool autosave_read_tree(const Autosave *autosave, GameTree *tree, Verdicts *verdicts);

/* Writes atomically, to a new file the first time. Call it after each move and before leaving. */
bool autosave_write(Autosave *autosave, const SavedGame *saved, Failure *failure);

/* Both leave `autosave` zeroed, ready for another game, and are harmless on a zeroed one. */
void autosave_close(Autosave *autosave);   /* keeps the game for the next start */
void autosave_discard(Autosave *autosave); /* deletes it: it is over, or was given up */

/* The archive is one GGF file, played.ggf, to which each game is added when it ends or leaves the
 * board. */
StatePath archive_path(void);
bool archive_add(const Game *game, Failure *failure);

/* The archive's games and then the unfinished ones, oldest first. Fails if there are none. */
bool own_games_read(GameList *list, Failure *failure);
