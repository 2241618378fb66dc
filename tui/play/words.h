/* What the table has to say, in words. */
#pragma once

#include "tui/play/table.h"

typedef struct {
    char text[640];
} Words;

/* Adds to `words`, as far as there is room. */
void words_add(Words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));

Words words_title(const Table *table);  /* "Othello · you against level 5" */
Words words_device(const Table *table); /* "NVIDIA H100 · tuned", or that it is starting */
Words words_player(const Table *table, Color color);
/* What has just happened and whose turn it is; in a review, what the next move was worth. */
Words words_status(const Table *table);
/* Of a finished game: "You win 38-26!" */
Words words_result(const Table *table);
Words words_clock(double seconds);
/* "move 23, 14-11, level 5" */
Words words_saved_game(const SavedGame *saved);
