/* Reads games from rows that are separated by commas, semicolons or tabs. */
#include "boards/formats/table.h"

#include <string.h>

#include "boards/formats/obf.h"
#include "boards/formats/transcript.h"

/* Takes a field and its separator, and returns it without any quotes around it. */
static Span take_field(Span *row, char separator) {
    size_t length = 0;
    for (bool quoted = false; length < row->size && (quoted || row->data[length] != separator);)
        quoted ^= row->data[length++] == '"';
    Span field = span_trim(span_take(row, length));
    span_take(row, 1);
    if (field.size >= 2 && field.data[0] == '"' && field.data[field.size - 1] == '"')
        field = span_trim((Span){field.data + 1, field.size - 2});
    return field;
}

static Span field_of(const Table *table, Span row, TableKind kind) {
    Span field = span_of("");
    for (int column = 0; column < table->columns[kind]; column++)
        field = take_field(&row, table->separator);
    return field;
}

static Table heading_of(Span line, char separator) {
    static const char *const names[TABLE_KINDS][2] = {
        {"moves", "transcript"}, {"black", "black player"}, {"white", "white player"},
        {"event", "tournament"}, {"date", "year"},
    };
    Table table = {separator, {0}};
    for (int column = 1; line.size; column++) {
        Span name = take_field(&line, separator);
        for (int kind = 0; kind < TABLE_KINDS; kind++)
            if (span_is(name, names[kind][0]) || span_is(name, names[kind][1]))
                table.columns[kind] = column;
    }
    return table;
}

static bool read_heading(Table *table, Span line) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        Table found =
            memchr(line.data, *separator, line.size) ? heading_of(line, *separator) : (Table){0};
        int named = 0;
        for (int kind = 0; kind < TABLE_KINDS; kind++)
            named += found.columns[kind] > 0;
        if (found.columns[TABLE_MOVES] && named > 1) {
            *table = found;
            return true;
        }
    }
    return false;
}

bool table_read_line(Table *table, Reader *reader, Span line) {
    if ((table->separator || !reader->games) && read_heading(table, line))
        return true;
    Span moves = field_of(table, line, TABLE_MOVES);
    if (!moves.size)
        return false;
    if (!obf_read_line(reader, &moves, false)) {
        reader_begin(reader);
        if (!transcript_has_moves(reader, moves))
            reader_reject_move(reader, moves);
    }
    Game *game = &reader->entry.game;
    char *texts[] = {
        [TABLE_BLACK] = game->players[BLACK], game->players[WHITE], game->event, game->date};
    for (TableKind kind = TABLE_BLACK; kind < TABLE_KINDS; kind++)
        reader_set_text(texts[kind], field_of(table, line, kind), '"');
    transcript_play(reader, moves);
    reader_end(reader);
    return true;
}
