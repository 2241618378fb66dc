/* Puts into words where a set of cells lies in a buffer: "the last row", "every 32nd element". */
#pragma once

#include <stddef.h>

/* Give it the buffer's shape, and zero for the rest. */
typedef struct {
    size_t rows, columns;
    size_t count, first, last;
    size_t top, bottom, left, right; /* the least box around them, edges included */
    size_t on_diagonal, above_diagonal, on_border;
    /* Of the runs of neighbouring cells; `period` divides every distance between their starts. */
    size_t runs, run_start, longest_run, period;
} Pattern;

/* Cells come in rising order. */
void pattern_add(Pattern *pattern, size_t index);

typedef struct {
    char text[128];
} PatternText;

/* Empty if there is no pattern to speak of. */
PatternText pattern_text(const Pattern *pattern);
