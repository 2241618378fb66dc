/* Pixels are read in groups that are wide enough for each row of cells to fill a block. */
#include "engine/inspect/pixels.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "engine/inspect/summary.h"

enum { SHORT_STRETCH = 16, COST_OF_A_ROW = 64 /* in cells */ };

size_t axis_start(Axis axis, size_t pixel) {
    return axis.first + pixel * axis.count / axis.pixels;
}

size_t axis_end(Axis axis, size_t pixel) {
    return MAX(axis_start(axis, pixel + 1), axis_start(axis, pixel) + 1);
}

bool axis_covers(Axis axis, size_t pixel, size_t cell) {
    return axis_start(axis, pixel) <= cell && cell < axis_end(axis, pixel);
}

static void tally_cell(Tally *tally, double value, unsigned marks) {
    bool number = !(marks & CELL_NO_NUMBER);
    tally_add(tally, &(Tally){number, value, value, number ? value : 0, !!(marks & CELL_CHANGED),
                              !!(marks & CELL_NAN), !!(marks & CELL_INFINITE),
                              !!(marks & CELL_UNWRITTEN)});
}

void pixels_forget(Pixels *pixels) {
    free(pixels->tallies);
    *pixels = (Pixels){0};
}

bool pixels_aim(Pixels *pixels, const Cells *cells, const Window *window) {
    if (pixels->tallies && !memcmp(&pixels->window, window, sizeof *window))
        return true;
    pixels_forget(pixels);
    size_t width = window->across.pixels, count = width * window->down.pixels;
    if (!count || !(pixels->tallies = calloc(count, sizeof(Tally))))
        return false;
    pixels->window = *window;
    for (size_t i = 0; i < count; i++) {
        size_t index = axis_start(window->down, i / width) * window->row_length +
                       axis_start(window->across, i % width);
        if (index < buffer_count(&cells->buffer))
            tally_cell(&pixels->tallies[i], buffer_value(&cells->buffer, index),
                       cells_marks(cells, index));
    }
    return true;
}

static size_t group_width(const Window *window) {
    return MIN(window->across.pixels,
               MAX(1, window->across.pixels * CELLS_BLOCK / window->across.count));
}

static size_t groups_across(const Window *window) {
    return (window->across.pixels + group_width(window) - 1) / group_width(window);
}

static size_t group_count(const Pixels *pixels) {
    return pixels->tallies ? groups_across(&pixels->window) * pixels->window.down.pixels : 0;
}

bool pixels_are_whole(const Pixels *pixels) {
    return pixels->done == group_count(pixels);
}

/* Adds the row of cells that begins at `base` to the pixels of `line` from `left` up to `right`. */
static void read_row(const Cells *cells, Axis across, size_t base, size_t left, size_t right,
                     Tally *line) {
    double values[CELLS_BLOCK];
    uint8_t marks[CELLS_BLOCK];
    size_t end = MIN(base + axis_end(across, right - 1), buffer_count(&cells->buffer));
    for (size_t first = base + axis_start(across, left); first < end; first += CELLS_BLOCK) {
        size_t count = MIN(CELLS_BLOCK, end - first);
        unsigned seen = cells_read(cells, first, count, values, marks);
        for (size_t x = left; x < right; x++) {
            size_t from = MAX(first, base + axis_start(across, x)) - first;
            size_t to = MIN(count, MAX(first, base + axis_end(across, x)) - first);
            if (from + SHORT_STRETCH <= to)
                tally_block(line + x, values + from, marks + from, to - from, seen);
            else
                for (size_t i = from; i < to; i++)
                    tally_cell(line + x, values[i], marks[i]);
        }
    }
}

static void read_group(Pixels *pixels, const Cells *cells, size_t group) {
    const Window *window = &pixels->window;
    size_t y = group / groups_across(window);
    size_t left = group % groups_across(window) * group_width(window);
    size_t right = MIN(window->across.pixels, left + group_width(window));
    Tally *line = pixels->tallies + y * window->across.pixels;
    memset(line + left, 0, (right - left) * sizeof *line);
    for (size_t row = axis_start(window->down, y); row < axis_end(window->down, y); row++)
        read_row(cells, window->across, row * window->row_length, left, right, line);
}

bool pixels_advance(Pixels *pixels, const Cells *cells) {
    if (pixels_are_whole(pixels))
        return false;
    const Window *window = &pixels->window;
    size_t cost = window->down.count * (window->across.count + COST_OF_A_ROW);
    size_t groups = group_count(pixels), first = pixels->done;
    size_t end =
        MIN(groups, first + MAX((size_t)omp_get_max_threads(), groups * summary_slice() / cost));
#pragma omp parallel for schedule(dynamic) if (cost > SUMMARY_FEW_CELLS)
    for (size_t group = first; group < end; group++)
        read_group(pixels, cells, group);
    pixels->done = end;
    return true;
}
