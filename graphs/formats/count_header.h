/* Decides whether an edge list starts with its counts of vertices and edges. */
#pragma once

#include "graphs/formats/rows.h"

typedef struct {
    bool present;
    bool numbered;     /* vertices are numbers in the declared range, not names */
    bool implies_arcs; /* `n m` on one line, over weighted rows */
    bool surveyed;     /* whether it has looked at the rows */
    uint64_t vertices;
    size_t line;
} Counts;

/* If there is a header, checks it against the rows, moves the reader past it and, where vertices
 * are numbered, gives them to the graph. Where it has to look at the rows, it leaves them in the
 * zeroed `bulk` if they are plain. */
bool count_header_read(Parser *parser, const RowShape *shape, Counts *counts, Bulk *bulk);
