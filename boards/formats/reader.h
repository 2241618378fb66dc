/* What the readers of game formats share: the game being built, and how its faults are worded. */
#pragma once

#include "boards/game_list.h"

typedef struct {
    const GameSource *source;
    Span rest;         /* what has not been read */
    int line;          /* for messages; 0 in a binary file */
    int width, height; /* of records that give no size */
    const char *format;

    GameEntry entry;
    bool open; /* `entry` is being built */
    int games; /* begun so far */
    char problem[GAME_PROBLEM_SIZE];

    GameVisitor *visit;
    void *context;
    bool stopped; /* the visitor wants no more */
} Reader;

/* Ends any open game, and begins one at the usual start. */
void reader_begin(Reader *reader);
void reader_set_start(Reader *reader, const Position *start);
void reader_end(Reader *reader);

/* Takes `count` bytes, keeping track of the line. */
Span reader_take(Reader *reader, size_t count);

/* Sets a player, event or date, dropping each `escape` that comes before another character. "?"
 * stands for no text. */
void reader_set_text(char field[GAME_NAME_SIZE], Span value, char escape);

/* Marks the open game as broken. Only its first fault is kept, and no move is played after it. */
void reader_reject(Reader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));
void reader_reject_move(Reader *reader, Span text);
void reader_reject_size(Reader *reader, Span text);

/* Plays a move, passing first if need be. `color` is NOBODY where the format does not name it. */
void reader_play(Reader *reader, Color color, int move);
/* Plays moves that are written together, as in "f5d6c3". */
void reader_play_word(Reader *reader, Span word);
/* Notes the result that the record states, unless the board already gives one. */
void reader_set_result(Reader *reader, Ending ending, double black_score);

/* The formats. Each reads all of `rest`. */
void lines_read(Reader *reader); /* transcripts, OBF and diagrams */
void pgn_read(Reader *reader);
void properties_read(Reader *reader); /* GGF and SGF */
void wthor_read(Reader *reader);

bool pgn_is_tag(Span line);
bool properties_has_start(Span line);
bool wthor_has_header(Span bytes);
