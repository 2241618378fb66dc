/* Tables of edges, as spreadsheets, Gephi, pandas and R save them. */
#pragma once

#include "graphs/formats/rows.h"

/* Whether the flags pick columns, which an edge list has no use for. */
bool table_is_wanted(const Parser *parser);

/* Reads the rest of an edge list as CSV. */
bool table_read_rows(Parser *parser, const RowShape *shape, BulkTally *tally);
