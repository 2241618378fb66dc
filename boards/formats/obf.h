/* A board on one line: its squares from a1 and the side to move, as OBF has them. */
#pragma once

#include "boards/formats/reader.h"

/* Whether the line is meant as a board, be it right or wrong. */
bool obf_is_board(Span line);

/* If the line is meant as a board, begins a game from it and leaves in `*line` any moves that
 * follow. `sized` says that the reader's size was stated for this very line. */
bool obf_read_line(Reader *reader, Span *line, bool sized);
