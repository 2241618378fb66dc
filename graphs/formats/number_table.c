/* Takes one column of numbers out of a table, and leaves other text to the reader of lists. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/formats/number_files.h"
#include "graphs/formats/parser.h"
#include "graphs/formats/records.h"

enum { SAMPLE_ROWS = 64 };

typedef struct {
    Scanner first, rows; /* at the first record, and at the first of values */
    char delimiter;
    bool heading; /* whether the first record names the columns */
    size_t width;
    int column;
} Table;

static bool holds_value(const Records *row, size_t column) {
    return number_list_takes(records_cell(row, column));
}

static bool holds_any_value(const Records *row) {
    for (size_t column = 0; column < row->count; column++)
        if (holds_value(row, column))
            return true;
    return false;
}

/* A heading has the name that is wanted, or else is words alone over as many cells with a value. */
static bool try_heading(Scanner at, char delimiter, const char *wanted, Table *table) {
    Records record, below;
    bool found = records_peek(&record, at, delimiter);
    records_peek(&below, record.scanner, delimiter);
    bool named = wanted && records_find(&record, wanted) >= 0 &&
                 (!slice_whole(slice_of(wanted), &(uint64_t){0}) || !holds_value(&record, 0));
    bool over_values = !holds_any_value(&record) && record.count > 1 && below.count > 1 &&
                       below.count <= record.count && holds_any_value(&below);
    found = found && (named || (over_values && (wanted || delimiter != ' ')));
    if (found)
        *table = (Table){at, record.scanner, delimiter, true, .width = record.count};
    records_close(&record);
    records_close(&below);
    return found;
}

static bool find_table(Scanner at, const char *wanted, Table *table) {
    Slice line;
    for (int i = 0; i < RECORDS_MAX_TITLES && records_seek(&at, "#%", &line); i++) {
        if (slice_length(line) > READ_MAX_LINE)
            return false;
        char delimiter = records_delimiter((Slice){at.rest.start, line.end});
        if (try_heading(at, delimiter, wanted, table) ||
            (wanted && delimiter == ' ' && try_heading(at, '\t', wanted, table)))
            return true;
        Records record;
        bool values = records_peek(&record, at, delimiter) && holds_any_value(&record);
        *table = (Table){at, at, delimiter, false, .width = record.count};
        records_close(&record);
        if (values && (!wanted || slice_whole(slice_of(wanted), &(uint64_t){0})))
            return wanted;
        scan_line(&at, &line);
    }
    return false;
}

/* The one named column with values among the first rows. */
static bool guess_column(const Records *heading, Table *table, ReadReport *report) {
    Records row;
    int other = table->column = -1;
    bool more = records_peek(&row, table->rows, table->delimiter);
    for (int i = 0; more && i < SAMPLE_ROWS && other < 0; i++, more = records_next(&row))
        for (int column = 0; (size_t)column < row.count && other < 0; column++)
            if (column != table->column && slice_length(records_cell(heading, column)) &&
                holds_value(&row, column))
                *(table->column < 0 ? &table->column : &other) = column;
    records_close(&row);
    if (table->column < 0)
        return report_error(report, heading->line, "no named column holds numbers; see --column");
    Slice name = records_cell(heading, table->column);
    if (other >= 0)
        return report_error(report, heading->line,
                            "both '%.*s' and '%.*s' hold numbers; pass --column with a name or a "
                            "number, or --column all",
                            SLICE_QUOTE(name), SLICE_QUOTE(records_cell(heading, other)));
    report_note(report, "the numbers are those of the column '%.*s'", SLICE_QUOTE(name));
    return true;
}

static bool choose_column(const char *wanted, Table *table, ReadReport *report) {
    Records first;
    records_open(&first, table->first, table->delimiter, report);
    bool done = records_next(&first) &&
                (wanted ? (table->column = records_pick(&first, table->heading, "--column", wanted,
                                                        report)) >= 0
                        : guess_column(&first, table, report));
    records_close(&first);
    return done;
}

static bool check_row(Parser *parser, const Table *table, const Records *row, Slice cell) {
    parser->scanner.line = row->line;
    if (table->heading && !records_check_width(row, table->width))
        return false;
    if (!slice_length(cell))
        return true;
    parser_note_mark(parser, cell);
    return number_list_takes(cell) ||
           parser_error(parser, "'%.*s' is not a number; write it as in -1200.5",
                        SLICE_QUOTE(cell));
}

/* Whether it is the last row, and a spreadsheet's sum of those above. */
static bool is_total(const Records *row) {
    if (!slice_is(records_cell(row, 0), "total total: sum"))
        return false;
    Records next;
    bool last = !records_peek(&next, row->scanner, row->delimiter);
    records_close(&next);
    return last;
}

/* Writes each value on the line that it has in the table, with a decimal point. */
static bool copy_column(const Table *table, FILE *list, ReadReport *report) {
    Parser parser = {.report = report};
    Records row;
    size_t line = 1, empty = 0, first_empty = 0;
    bool done = true;
    records_open(&row, table->rows, table->delimiter, report);
    while (done && records_next(&row)) {
        if (is_total(&row)) {
            report_note(report, "line %zu, '%.*s', is left out as a total", row.line,
                        SLICE_QUOTE(row.text));
            continue;
        }
        Slice cell = records_cell(&row, table->column);
        done = check_row(&parser, table, &row, cell);
        if (!slice_length(cell) && !empty++)
            first_empty = row.line;
        for (; line < row.line; line++)
            fputc_unlocked('\n', list);
        for (const char *at = cell.start; at < cell.end; at++)
            fputc_unlocked(*at == ',' ? '.' : *at, list);
    }
    records_close(&row);
    if (empty)
        report_note(report, "%zu empty cell%s left out, as on line %zu", empty,
                    empty == 1 ? " is" : "s are", first_empty);
    return done && !row.failed && parser_check_marks(&parser);
}

bool number_table_read(Slice file, const NumberOptions *options, Numbers *numbers,
                       ReadReport *report) {
    enum { OPENING = 1 << 12 };
    const char *wanted = options->column;
    size_t size = slice_length(file);
    Scanner scanner;
    Table table;
    if (!scan_open(file.start, wanted || size < OPENING ? size : OPENING, &scanner, report))
        return false;
    scanner.rest.end = file.end;
    bool whole = wanted && !strcasecmp(wanted, "all");
    if (whole || !find_table(scanner, wanted, &table))
        return wanted && !whole
                   ? report_error(report, 0,
                                  "no table with a column '%.40s' starts in its first lines",
                                  wanted)
                   : numbers_read(file.start, size, options->type, options->host, numbers, report);
    records_note_title(scanner, table.first, report);
    if (!choose_column(wanted, &table, report))
        return false;
    char *text = NULL;
    FILE *list = open_memstream(&text, &size);
    if (!list)
        return report_no_memory(report);
    table.rows.host = options->host;
    bool done = copy_column(&table, list, report);
    if (ferror(list) | fclose(list))
        done = report_no_memory(report);
    done = done && numbers_read(text, size, options->type, NULL, numbers, report);
    free(text);
    return done;
}
