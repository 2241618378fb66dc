/* Reads PGN as Othello programs write it: tags, then numbered moves with the passes left out. */
#include <ctype.h>
#include <string.h>

#include "boards/formats/reader.h"
#include "boards/notation.h"

typedef struct {
    Reader *reader;
    bool in_moves, has_event;
    Span result;
} Pgn;

bool pgn_is_tag(Span line) {
    line = span_trim(line);
    if (!span_starts(line, "["))
        return false;
    Span name = span_take_word(&line, "[\"");
    return name.size && isalpha((unsigned char)name.data[0]) && span_starts(span_trim(line), "\"");
}

/* Only a count of discs, "31-33", is kept: programs differ on whose win "1-0" is. */
static void end_game(Pgn *pgn) {
    double black, white;
    if (pgn->reader->open && span_number(span_take_until(&pgn->result, "-"), &black) &&
        span_number(pgn->result, &white) && black + white > 2)
        reader_set_result(pgn->reader, ENDING_RECORDED, black - white);
    reader_end(pgn->reader);
    *pgn = (Pgn){pgn->reader, .result = span_of("")};
}

/* Rows from the last to the first, with p for a black disc, P for a white one and a number for a
 * run of empty squares; then b or w. */
static void read_fen(Reader *reader, Span value) {
    Span rows = span_take_word(&value, ""), side = span_take_word(&value, "");
    Position start = reader->entry.game.start;
    start.discs[BLACK] = start.discs[WHITE] = 0;
    start.mover = notation_parse_color(side.data, side.size);
    bool valid = start.mover != NOBODY;
    for (int row = start.height - 1; row >= 0 && valid; row--) {
        int column = 0;
        for (Span text = span_take_until(&rows, "/"); text.size && valid;) {
            int run = span_starts(text, "10") ? 10 : text.data[0] - '0';
            char symbol = span_take(&text, run == 10 ? 2 : 1).data[0];
            bool disc = symbol == 'p' || symbol == 'P';
            valid = column < start.width && (disc || isdigit((unsigned char)symbol));
            if (valid && disc)
                position_put(&start, square_at(column, row), symbol == 'p' ? BLACK : WHITE);
            column += disc ? 1 : run;
        }
        valid &= column == start.width;
    }
    if (valid && !rows.size)
        reader_set_start(reader, &start);
    else
        reader_reject(reader, "the FEN tag is not a position on the %dx%d board", start.width,
                      start.height);
}

static void read_size(Reader *reader, Span value) {
    int width, height;
    if (span_size(value, &width, &height)) {
        Position start = position_start(width, height);
        reader_set_start(reader, &start);
    } else {
        reader_reject_size(reader, value);
    }
}

static void apply_tag(Pgn *pgn, Span name, Span value) {
    Game *game = &pgn->reader->entry.game;
    char *field = span_is(name, "Event")   ? game->event
                  : span_is(name, "Date")  ? game->date
                  : span_is(name, "Black") ? game->players[BLACK]
                  : span_is(name, "White") ? game->players[WHITE]
                                           : NULL;
    if (field)
        game_set_text(field, value.data, span_starts(value, "?") ? 0 : value.size);
    else if (span_is(name, "Result"))
        pgn->result = value;
    else if (span_is(name, "FEN"))
        read_fen(pgn->reader, value);
    else if (span_is(name, "Size") || span_is(name, "BoardSize"))
        read_size(pgn->reader, value);
}

static void read_tag(Pgn *pgn) {
    Reader *reader = pgn->reader;
    Span rest = reader->rest, name = span_take_word(&rest, "[]\"");
    if (pgn->in_moves || (pgn->has_event && span_is(name, "Event")))
        end_game(pgn);
    if (!reader->open)
        reader_begin(reader);
    pgn->has_event |= span_is(name, "Event");

    char text[4 * GAME_NAME_SIZE] = "";
    size_t length = 0, at = 0;
    bool quoted = false;
    for (; at < rest.size && !strchr(quoted ? "\r\n" : "\r\n]", rest.data[at]); at++) {
        if (rest.data[at] == '"') {
            quoted = !quoted;
            continue;
        }
        at += rest.data[at] == '\\' && at + 1 < rest.size && strchr("\"\\", rest.data[at + 1]);
        if (length < sizeof text)
            text[length++] = rest.data[at];
    }
    Span raw = span_take(&rest, at);
    if (!span_starts(rest, "]"))
        reader_reject(reader, "a tag has no closing quote or ']'");
    else if (span_is(name, "Result"))
        apply_tag(pgn, name, span_take_word(&raw, "\"")); /* it must outlive `text` */
    else
        apply_tag(pgn, name, span_trim((Span){text, length}));
    reader_take(reader, rest.data - reader->rest.data + span_starts(rest, "]"));
}

/* Skips a comment in braces, or a variation in brackets with all that it holds. */
static void skip_aside(Reader *reader) {
    Span rest = reader->rest;
    size_t depth = 0;
    bool closed = false;
    while (rest.size && !closed &&
           !pgn_is_tag((Span){rest.data, *rest.data == '[' ? rest.size : 0})) {
        char next = span_take(&rest, 1).data[0];
        const char *brace = next == '{' ? memchr(rest.data, '}', rest.size) : NULL;
        if (next == '{')
            span_take(&rest, brace ? (size_t)(brace - rest.data) + 1 : rest.size);
        depth += (next == '(') - (next == ')');
        closed = !depth && (next != '{' || brace);
    }
    if (!closed) {
        if (!reader->open)
            reader_begin(reader);
        reader_reject(reader, "a comment or a variation is never closed");
    }
    reader_take(reader, rest.data - reader->rest.data);
}

static void read_word(Pgn *pgn) {
    Reader *reader = pgn->reader;
    Span rest = reader->rest, word = span_take_word(&rest, ".,;!?[{(");
    Span first = word;
    bool is_result =
        span_is(word, "*") || (span_is_number(span_take_until(&first, "-/")) && first.size > 0);
    if (is_result) {
        if (!pgn->result.size)
            pgn->result = word;
        end_game(pgn);
    } else if (word.size && !span_is_number(word) && !span_starts(word, "$")) {
        if (!reader->open)
            reader_begin(reader);
        pgn->in_moves = true;
        while (word.size)
            reader_play_word(reader, span_take_word(&word, "-"));
    }
    reader_take(reader, rest.data - reader->rest.data);
}

static void skip_line(Reader *reader) {
    Span rest = reader->rest;
    span_take_line(&rest);
    reader_take(reader, rest.data - reader->rest.data);
}

void pgn_read(Reader *reader) {
    Pgn pgn = {reader, .result = span_of("")};
    reader->format = "PGN";
    for (Span rest = reader->rest; rest.size && !pgn_is_tag(span_take_line(&rest));)
        skip_line(reader);
    while (reader->rest.size && !reader->stopped) {
        char next = reader->rest.data[0];
        if (next == '[')
            read_tag(&pgn);
        else if (next == '{' || next == '(')
            skip_aside(reader);
        else if (next == ';' || next == '%' || next == '#')
            skip_line(reader);
        else if ((unsigned char)next <= ' ' || strchr(".,!?", next))
            reader_take(reader, 1);
        else if (span_starts(reader->rest, "\xc2\xa0") || span_starts(reader->rest, "\xef\xbb\xbf"))
            reader_take(reader, next == '\xc2' ? 2 : 3);
        else
            read_word(&pgn);
    }
    end_game(&pgn);
}
