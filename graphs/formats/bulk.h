/* Reads rows of plain numbers on every core. It never refuses a file: at the first thing out of the
 * ordinary it gives up, and the reader that goes line by line has the last word. */
#pragma once

#include "graphs/formats/parser.h"

typedef struct {
    char separator;       /* a space stands for any run of blanks */
    const char *comments; /* the characters that start one */
    char mark;            /* a word of one letter that starts each row; or 0 */
    uint64_t sought[2];   /* ids to look out for */
} BulkLayout;

/* What the rows held. A line is 0 where there is none. */
typedef struct {
    size_t rows, weighted_rows;
    uint32_t largest;                  /* id */
    size_t zero_line, sought_lines[2]; /* the last with each of these ids */
    size_t negative_line, bare_line;   /* the first edge, not a loop, with such a weight or none */
    bool fractions, inexact;
} BulkTally;

/* It starts zeroed, and is zeroed again when it is given up. */
typedef struct {
    const char *start; /* of the text that it holds */
    BulkLayout layout;
    BulkTally tally;
    Graph edges; /* with the ids as they were written, and the digits of the weights */
    int16_t *exponents;
    bool prepended;
} Bulk;

/* Reads from `scanner` to the end of the text. */
bool bulk_read(const Parser *parser, Scanner scanner, const BulkLayout *layout, Bulk *bulk);
/* Puts in front the one row between the parser's scanner and the bulk's start. */
bool bulk_prepend(const Parser *parser, Bulk *bulk);

/* Hands the edges to the parser's builder, which has none yet. Its vertices are declared if they
 * are `numbered`, and else the ids are their names. The tally outlasts a success. */
bool bulk_deliver(Parser *parser, Bulk *bulk, bool numbered);
void bulk_free(Bulk *bulk);

/* For formats that declare their vertices: reads and delivers the rest of the text, if each row has
 * from `min` to `max` numbers. */
bool bulk_read_numbered(Parser *parser, const BulkLayout *layout, int min, int max, uint64_t *rows);
