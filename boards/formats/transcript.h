/* Lines of moves as people type them: "f5d6c3", "1. F5 D6", "Round 2: f5, d6, c3 (33-31)". */
#pragma once

#include "boards/formats/reader.h"

/* Whether the line is meant as moves, be they right or wrong, and not as a title. */
bool transcript_has_moves(const Reader *reader, Span line);

/* Whether the line goes on with the open game rather than starting one. It does if its moves fit
 * there better than at the start; `wrapped`, that the line before also went on, settles a tie. */
bool transcript_continues(const Reader *reader, Span line, bool wrapped);

/* Plays the line's moves in the open game. Words before or after them become the event. */
void transcript_play(Reader *reader, Span line);
