/* The rows of an edge list as people save it: its separator, its title and its column names. */
#pragma once

#include "graphs/formats/bulk.h"

enum { ROW_FROM, ROW_TO, ROW_WEIGHT, ROW_FIELDS };

/* What the columns of the ends are called, for slice_is. */
extern const char ROW_FROM_NAMES[], ROW_TO_NAMES[];

typedef struct {
    Slice fields[ROW_FIELDS];
    size_t count; /* of all its fields, but for empty ones at the end */
    Slice text;
    size_t line;
} Row;

typedef struct {
    char separator;         /* a space stands for any run of blanks */
    int column[ROW_FIELDS]; /* where each of the three stands in a line */
} RowShape;

/* Works out the shape from the first rows, and moves the reader past a title and column names. */
bool rows_open(Parser *parser, RowShape *shape);

/* Reads the rows from `scanner` on at once, if they are plain. `sought` is as in BulkLayout. */
bool rows_read_bulk(const Parser *parser, Scanner scanner, const RowShape *shape,
                    const uint64_t sought[2], Bulk *bulk);

/* Takes the next row that is neither empty nor a comment. */
bool rows_next(Scanner *scanner, const RowShape *shape, Row *row);

/* Remembers the first edge with a negative weight, and the first whose `word` for it is empty. */
void rows_tally(BulkTally *tally, size_t line, Slice word, Decimal weight);
/* At the end: a note if only some edges had weights. */
void rows_note_bare(Parser *parser, const BulkTally *tally);
