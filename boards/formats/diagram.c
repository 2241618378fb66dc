/* Collects the rows of a drawn board. */
#include "boards/formats/diagram.h"

#include <string.h>

#include "boards/notation.h"

/* The colour in "Black to move", "X's turn", "to move: O", or in a line of nothing else. */
static Color announced_mover(Span line) {
    Span previous = span_of(""), word;
    size_t words = 0;
    for (; (word = span_take_word(&line, ":;,.'()")).size; previous = word, words++) {
        Color before = notation_parse_color(previous.data, previous.size);
        Color here = notation_parse_color(word.data, word.size);
        if (before != NOBODY && (span_is(word, "to") || span_is(word, "s")))
            return before;
        if (here != NOBODY && (span_is(previous, "move") || span_is(previous, "turn")))
            return here;
    }
    return words == 1 ? notation_parse_color(previous.data, previous.size) : NOBODY;
}

/* A line such as "--------" under a title is no board. */
static bool is_ruler(const Diagram *diagram) {
    return diagram->height == 1 &&
           !memcmp(diagram->cells.colors, diagram->cells.colors + 1, diagram->width - 1);
}

void diagram_flush(Diagram *diagram, Reader *reader) {
    if (!diagram->height)
        return;
    if (!is_ruler(diagram)) {
        int line = reader->line;
        reader->line = diagram->ragged_line ? diagram->ragged_line : diagram->line;
        reader_begin(reader);
        if (diagram->ragged_line)
            reader_reject(reader, "this row of the board does not have %d squares like the first",
                          diagram->width);
        else if (!position_size_valid(diagram->width, diagram->height))
            reader_reject(reader, "the board drawn here is %dx%d, but " NOTATION_SIZE_RULE,
                          diagram->width, diagram->height);
        else if (diagram->mover == NOBODY)
            reader_reject(reader, "the board does not say whose turn it is: add a line such as "
                                  "'Black to move'");
        else
            cells_set_start(&diagram->cells, diagram->width, diagram->height, diagram->mover,
                            reader);
        reader->line = line;
    }
    *diagram = (Diagram){.mover = NOBODY};
}

bool diagram_add_row(Diagram *diagram, Reader *reader, Span line) {
    Cells row = {0};
    Span word = span_take_word(&line, "|,");
    bool numbered = span_is_number(word);
    if (numbered)
        word = span_take_word(&line, "|,");
    while (word.size && cells_add(&row, word))
        word = span_take_word(&line, "|,");
    if (row.count < BOARD_MIN_SIDE || row.count > BOARD_MAX_SIDE || (word.size && !numbered))
        return false;
    if (diagram->closed)
        diagram_flush(diagram, reader);
    if (!diagram->height++) {
        diagram->width = (int)row.count;
        diagram->line = reader->line;
    }
    if ((int)row.count != diagram->width && !diagram->ragged_line)
        diagram->ragged_line = reader->line;
    if (diagram->cells.count + row.count <= BOARD_MAX_SQUARES) {
        memcpy(diagram->cells.colors + diagram->cells.count, row.colors, row.count);
        diagram->cells.count += row.count;
    }
    if (diagram->mover == NOBODY)
        diagram->mover = announced_mover(line);
    return true;
}

void diagram_note(Diagram *diagram, Reader *reader, Span line) {
    Span words = line;
    bool border = !span_take_word(&words, "+-|=").size;
    if (diagram->height)
        diagram->closed |=
            line.size ? !border : diagram->height >= diagram->width || is_ruler(diagram);
    Color mover = announced_mover(line);
    if (mover == NOBODY)
        return;
    if (diagram->mover != NOBODY || is_ruler(diagram))
        diagram_flush(diagram, reader);
    diagram->mover = mover;
}
