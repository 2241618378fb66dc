/* Reads text that has no brackets to go by, line by line: moves, boards, rows of a diagram or
 * a table, and titles and comments, which it skips. */
#include <string.h>

#include "boards/formats/diagram.h"
#include "boards/formats/obf.h"
#include "boards/formats/table.h"
#include "boards/formats/transcript.h"

typedef struct {
    Reader *reader;
    Diagram diagram;
    Table table;
    bool wrapped; /* the last line that was not blank went on with a game, or set one up */
} Lines;

static Span without_comment(Span line) {
    if (span_starts(line, "\xef\xbb\xbf"))
        span_take(&line, 3);
    line = span_trim(line);
    const char *hash = memchr(line.data, '#', line.size);
    if (span_starts(line, "%") || span_starts(line, "//"))
        line.size = 0;
    else if (hash && (hash == line.data || hash + 1 == line.data + line.size || hash[1] == ' '))
        line.size = hash - line.data;
    return line;
}

/* Takes a leading "6x6", whether or not that size can be played. */
static Span take_size(Span *line) {
    if (!line->size || !span_is_number((Span){line->data, 1}))
        return span_of("");
    Span rest = *line, word = span_take_word(&rest, ",;:"), height = word;
    if (!span_is_number(span_take_until(&height, "xX")) || !span_is_number(height))
        return span_of("");
    *line = rest;
    return word;
}

static void name_format(Reader *reader, const char *format) {
    if (!reader->format)
        reader->format = format;
}

static void read_moves(Lines *lines, Span line, bool sized) {
    Reader *reader = lines->reader;
    int games = reader->games;
    diagram_flush(&lines->diagram, reader);
    lines->wrapped |= reader->games > games;
    name_format(reader, "transcript");
    lines->wrapped = !sized && transcript_continues(reader, line, lines->wrapped);
    if (!lines->wrapped)
        reader_begin(reader);
    transcript_play(reader, line);
}

/* False if the line began no game and went on with none. */
static bool read_record(Lines *lines, Span line, bool sized) {
    Reader *reader = lines->reader;
    if (diagram_add_row(&lines->diagram, reader, line))
        return false;
    if (lines->diagram.height && obf_is_board(line))
        diagram_flush(&lines->diagram, reader);
    if (obf_read_line(reader, &line, sized)) {
        name_format(reader, line.size ? "transcript" : "OBF");
        lines->wrapped = !line.size;
        if (!reader->entry.problem)
            transcript_play(reader, line);
    } else if (transcript_has_moves(reader, line)) {
        read_moves(lines, line, sized);
    } else {
        diagram_note(&lines->diagram, reader, line);
        lines->wrapped &= !line.size;
        return false;
    }
    return true;
}

/* A size at the start of a line holds for that line; on a line of its own, for all that follow. */
static void read_line(Lines *lines, Span line) {
    Reader *reader = lines->reader;
    int width = reader->width, height = reader->height;
    Span size = take_size(&line);
    if (size.size && !span_size(size, &reader->width, &reader->height)) {
        if (!line.size || obf_is_board(line) || transcript_has_moves(reader, line)) {
            reader_begin(reader);
            reader_reject_size(reader, size);
        }
    } else if (read_record(lines, line, size.size > 0)) {
        reader->width = width;
        reader->height = height;
    }
}

void lines_read(Reader *reader) {
    Lines lines = {reader, .diagram.mover = NOBODY};
    for (; reader->rest.size && !reader->stopped; reader->line++) {
        Span whole = span_take_line(&reader->rest), line = without_comment(whole);
        if (line.size && table_read_line(&lines.table, reader, whole))
            name_format(reader, "transcript");
        else
            read_line(&lines, line);
    }
    diagram_flush(&lines.diagram, reader);
    name_format(reader, "OBF");
}
