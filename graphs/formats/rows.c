/* Splits the rows of an edge list, and tells edges from the lines above them. */
#include "graphs/formats/rows.h"

#include <string.h>

enum { SAMPLE_ROWS = 64, MAX_HEADING_ROWS = 4 };

const char ROW_FROM_NAMES[] = "source from src origin fromnodeid";
const char ROW_TO_NAMES[] = "target to dst dest destination tonodeid";
static const char NO_WEIGHT_NAMES[] = "id time timestamp date year type label name";

static bool ends_field(char c, char separator) {
    return c == separator || (separator == ' ' && c == '\t');
}

static Slice take_field(Slice *rest, char separator) {
    const char *at = rest->start;
    while (at < rest->end && scan_is_blank(*at) && (separator != '\t' || *at == ' '))
        at++;
    Slice field = {at, at};
    const char *quote =
        at < rest->end && *at == '"' ? memchr(at + 1, '"', rest->end - at - 1) : NULL;
    for (at = quote ? quote : at; at < rest->end && !ends_field(*at, separator);)
        at++;
    rest->start = at + (at < rest->end);
    field.end = at;
    while (field.end > field.start && scan_is_blank(field.end[-1]))
        field.end--;
    return quote && quote + 1 == field.end ? (Slice){field.start + 1, quote} : field;
}

/* NetworkX ends a row with the edge's attributes, as {'weight': 3, 'color': 'red'} or {}. */
static Slice weight_attribute(Slice attributes) {
    static const char key[] = "'weight':";
    const char *at = memmem(attributes.start, slice_length(attributes), key, strlen(key));
    if (!at)
        return (Slice){attributes.end, attributes.end};
    at += strlen(key);
    return slice_trim((Slice){at, at + strcspn(at, ",}")});
}

bool rows_next(Scanner *scanner, const RowShape *shape, Row *row) {
    for (row->count = 0; !row->count && scan_content(scanner, "#%", &row->text);) {
        Slice rest = row->text, fields[ROW_FIELDS] = {0};
        for (size_t index = 0; slice_length(rest); index++) {
            Slice field = take_field(&rest, shape->separator);
            if (index >= ROW_WEIGHT && scan_is_comment(field, "#%"))
                break;
            if (index == ROW_WEIGHT && slice_starts(field, "{") && row->text.end[-1] == '}') {
                field = weight_attribute((Slice){field.start, row->text.end});
                rest.start = rest.end;
            }
            if (index < ROW_FIELDS)
                fields[index] = field;
            if (slice_length(field))
                row->count = index + 1;
        }
        for (int role = 0; role < ROW_FIELDS; role++)
            row->fields[role] = fields[shape->column[role]];
    }
    row->line = scanner->line;
    return row->count;
}

bool rows_read_bulk(const Parser *parser, Scanner scanner, const RowShape *shape,
                    const uint64_t sought[2], Bulk *bulk) {
    BulkLayout layout = {shape->separator, "#%", .sought = {sought[0], sought[1]}};
    return shape->column[ROW_FROM] == ROW_FROM && shape->column[ROW_TO] == ROW_TO &&
           bulk_read(parser, scanner, &layout, bulk);
}

void rows_tally(BulkTally *tally, size_t line, Slice word, Decimal weight) {
    if (weight.digits < 0 && !tally->negative_line)
        tally->negative_line = line;
    if (!slice_length(word) && !tally->bare_line)
        tally->bare_line = line;
}

void rows_note_bare(Parser *parser, const BulkTally *tally) {
    if (tally->bare_line && parser->builder.graph.weighted && !parser->options->weights_unused)
        report_note(parser->report,
                    "some edges have weights, but those without, as on line %zu, weigh 1",
                    tally->bare_line);
}

static bool is_number(Slice field) {
    return decimal_parse(field, &(Decimal){0});
}

static bool is_edge(const Row *row) {
    return row->count == 2 || (row->count == 3 && is_number(row->fields[ROW_WEIGHT]));
}

/* Whether the row has a weight, even if with a slip in it such as `3x`. */
static bool means_weight(const Row *row) {
    Slice weight = row->fields[ROW_WEIGHT];
    return row->count == 3 && slice_length(weight) &&
           (strchr("0123456789+-.#", *weight.start) || slice_is(weight, "nan inf infinity"));
}

static bool has_bare_punctuation(const Row *row, int role) {
    Slice name = row->fields[role];
    bool quoted = name.start > row->text.start && name.start[-1] == '"';
    return !quoted && (slice_has(name, ',') || slice_has(name, ';'));
}

static int find_column(const Row *row, const char *names) {
    for (int i = 0; i < ROW_FIELDS && (size_t)i < row->count; i++)
        if (slice_is(row->fields[i], names))
            return i;
    return -1;
}

static bool names_columns(const Row *row) {
    return find_column(row, ROW_FROM_NAMES) >= 0 && find_column(row, ROW_TO_NAMES) >= 0 &&
           (row->count < 3 || !is_number(row->fields[ROW_WEIGHT]));
}

static int take_sample(Scanner scanner, const RowShape *shape, Row *sample) {
    int count = 0;
    while (count < SAMPLE_ROWS && rows_next(&scanner, shape, &sample[count]))
        count++;
    return count;
}

/* Twice the rows that look like edges or column names, plus those that at least split into fields.
 */
static int score_separator(Scanner scanner, const RowShape *shape) {
    Row sample[SAMPLE_ROWS];
    int score = 0;
    for (int i = take_sample(scanner, shape, sample); i--;) {
        const Row *row = &sample[i];
        if (row->count < 2 || (shape->separator == ' ' && (has_bare_punctuation(row, ROW_FROM) ||
                                                           has_bare_punctuation(row, ROW_TO))))
            continue;
        score += row->count == 2 || means_weight(row) || names_columns(row) ? 2 : 1;
    }
    return score;
}

static void choose_separator(Scanner scanner, RowShape *shape) {
    int best = -1;
    RowShape trial = *shape;
    for (const char *separator = " \t;,"; *separator; separator++) {
        trial.separator = *separator;
        int score = score_separator(scanner, &trial);
        if (score > best) {
            best = score;
            *shape = trial;
        }
    }
}

static bool is_prose(const Row *row) {
    return row->count != 2 && !means_weight(row) && !is_number(row->fields[ROW_FROM]);
}

/* Whether a row of words that could be an edge is unlike all those below: they join numbers, or
 * they have weights and never mention it. */
static bool stands_apart(const Row *row, const Row *below, int count) {
    bool numbers = true, weights = row->count == 2;
    if (!is_edge(row) || is_number(row->fields[ROW_FROM]) ||
        (row->count == 3 && is_number(row->fields[ROW_TO])))
        return false;
    for (const Row *other = below; other < below + count; other++) {
        weights &= other->count == 3;
        for (size_t end = ROW_FROM; end <= ROW_TO && end < other->count; end++) {
            Slice name = other->fields[end];
            numbers &= is_number(name);
            if (slice_equal(name, row->fields[ROW_FROM]) || slice_equal(name, row->fields[ROW_TO]))
                return false;
        }
    }
    return count > 1 && (numbers || weights);
}

/* How many rows stand above the edges. */
static int count_heading(const Row *sample, int count) {
    int most = count - 1 < MAX_HEADING_ROWS ? count - 1 : MAX_HEADING_ROWS, heading = 0;
    for (int i = 0; i < most && !is_number(sample[i].fields[ROW_FROM]); i++)
        if (names_columns(&sample[i]))
            return i + 1;
    while (heading < most) {
        int next = heading + 1;
        while (next < most && is_prose(&sample[next]))
            next++;
        if (!is_prose(&sample[heading]) &&
            !stands_apart(&sample[heading], sample + next, count - next))
            break;
        heading++;
    }
    bool edges_follow = is_edge(&sample[heading]) || is_number(sample[heading].fields[ROW_FROM]);
    return edges_follow ? heading : 0;
}

static bool use_column_names(Parser *parser, const Row *row, RowShape *shape) {
    if (row->count > ROW_FIELDS)
        return report_error(parser->report, row->line,
                            "a table of %zu columns is no edge list; pass --format csv",
                            row->count);
    int from = find_column(row, ROW_FROM_NAMES), to = find_column(row, ROW_TO_NAMES);
    int weight = ROW_FROM + ROW_TO + ROW_WEIGHT - from - to;
    if (row->count == ROW_FIELDS && slice_is(row->fields[weight], NO_WEIGHT_NAMES) &&
        !parser->options->format && !parser->options->weights_unused)
        return report_error(parser->report, row->line,
                            "the column '%.*s' may not be a weight; pass --weight with its name, "
                            "or --weight none",
                            SLICE_QUOTE(row->fields[weight]));
    *shape = (RowShape){shape->separator, {from, to, weight}};
    return true;
}

static bool could_be_matrix(const RowShape *shape, const Row *sample, int count) {
    bool square = shape->separator != ' ' && (count == 2 || count == 3);
    for (int i = 0; square && i < count; i++)
        square = sample[i].count == (size_t)count && is_edge(&sample[i]) &&
                 is_number(sample[i].fields[ROW_FROM]) && is_number(sample[i].fields[ROW_TO]);
    return square;
}

static bool lacks_an_end(const Row *sample, int count) {
    bool lacks = count > 1 && sample->count == 2 && slice_is(sample->fields[ROW_TO], "weight");
    for (int i = 1; lacks && i < count; i++)
        lacks = sample[i].count == 2 && is_number(sample[i].fields[ROW_TO]);
    return lacks;
}

bool rows_open(Parser *parser, RowShape *shape) {
    *shape = (RowShape){.column = {ROW_FROM, ROW_TO, ROW_WEIGHT}};
    choose_separator(parser->scanner, shape);
    Row sample[SAMPLE_ROWS], row;
    int count = take_sample(parser->scanner, shape, sample);
    if (!count || (count == 1 && names_columns(&sample[0])))
        return report_error(parser->report, 0, "it holds no edges");
    if (!parser->options->format && lacks_an_end(sample, count))
        return report_error(parser->report, sample[0].line,
                            "an edge needs two ends, but the second of two columns is headed as "
                            "the weight; if that is a vertex, pass --format edgelist");
    if (!parser->options->format && could_be_matrix(shape, sample, count))
        return report_error(parser->report, sample[0].line,
                            "this square table could be %d edges or an adjacency matrix; pass "
                            "--format edgelist or --format matrix",
                            count);
    for (int heading = count_heading(sample, count); heading--;) {
        rows_next(&parser->scanner, shape, &row);
        if (names_columns(&row))
            return use_column_names(parser, &row, shape);
        report_note(parser->report, "line %zu, '%.*s', is taken as a heading", row.line,
                    SLICE_QUOTE(row.text));
    }
    return true;
}
