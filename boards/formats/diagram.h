/* Boards drawn as rows of text, with the side to move named in a line before, beside or after. */
#pragma once

#include "boards/formats/cells.h"

typedef struct {
    Cells cells;
    int width, height;
    int line, ragged_line; /* of the first row, and of the first of another width */
    bool closed;           /* its rows have ended; the side to move may still follow */
    Color mover;           /* starts as NOBODY */
} Diagram;

/* Takes the line if it is a row. */
bool diagram_add_row(Diagram *diagram, Reader *reader, Span line);
/* Tells the diagram of a line that is neither a row, a board nor moves. */
void diagram_note(Diagram *diagram, Reader *reader, Span line);
/* Begins a game from the rows so far, if there are any. */
void diagram_flush(Diagram *diagram, Reader *reader);
