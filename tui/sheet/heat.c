/* Cells as a heat map. A pixel that covers many shows their mean, and the mark of any of them. */
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "tui/canvas/plot.h"
#include "tui/sheet/parts.h"
#include "tui/views/panes.h"

enum { CLOSEST = 2, LEAST_SHARE = 3, TICK_SPACE = 4, WARM_SHADES = 6 };

/* Of a changed and an unwritten cell, the one that is rarer in the buffer must show. */
unsigned heat_mark(const Sheet *sheet, const Tally *pixel) {
    const Tally *all = &sheet->summary.tally;
    if (pixel->nan || pixel->infinite)
        return pixel->nan ? CELL_NAN : CELL_INFINITE;
    if (pixel->unwritten && (!pixel->changed || all->unwritten < all->changed))
        return CELL_UNWRITTEN;
    return pixel->changed ? CELL_CHANGED : 0;
}

Ink heat_mark_ink(unsigned mark) {
    return mark == CELL_NAN         ? COLOR_BAD
           : mark == CELL_INFINITE  ? COLOR_PIVOT
           : mark == CELL_UNWRITTEN ? COLOR_SELECTION
                                    : COLOR_CHANGED;
}

const char *heat_mark_glyph(unsigned mark) {
    return mark == CELL_NAN         ? "N"
           : mark == CELL_INFINITE  ? "I"
           : mark == CELL_UNWRITTEN ? "/"
                                    : "x";
}

static int pixel_columns(Canvas canvas) {
    return 2 / plot_pixel_rows(canvas);
}

/* A list is cut into rows of a power of two, so that a pattern of warps or blocks lines up. */
static size_t row_length(const Buffer *buffer, int width, int height) {
    size_t count = buffer_count(buffer), length = 1;
    if (buffer->rows > 1 && buffer->columns > 1)
        return buffer->columns;
    while (2.0 * (double)length * (double)length * height <= (double)count * width)
        length *= 2;
    return MIN(length, count);
}

/* With `scale` pixels to a cell, or a whole number of them if it is over 1. */
static Axis aim_axis(size_t *first, size_t cells, size_t cursor, double scale, size_t room) {
    scale = scale >= 1 ? floor(scale) : scale;
    size_t count = (size_t)within((int64_t)((double)room / scale + 1e-6), 1, (int64_t)cells);
    *first = panes_scroll(*first, count, cells, cursor);
    return (Axis){*first, count, (size_t)within(llround((double)count * scale), 1, (int64_t)room)};
}

/* Pixels are square, unless that would leave a mere strip. */
static Window aim(Sheet *sheet, SheetPlace *place, int width, int height) {
    const Buffer *buffer = &sheet->cells.buffer;
    size_t length = row_length(buffer, width, height);
    size_t rows = (buffer_count(buffer) + length - 1) / length;
    double across = width / (double)length, down = height / (double)rows, fit = fmin(across, down);
    bool list = length != buffer->columns || buffer->rows == 1;
    across = list || fit * LEAST_SHARE < across ? across / (list ? 1 : 1.5) : fit;
    down = list || fit * LEAST_SHARE < down ? down / (list ? 1 : 1.5) : fit;
    sheet->layout.closest_zoom = (int)fmax(0, ceil(log2(CLOSEST / fit)));
    place->zoom = least(place->zoom, sheet->layout.closest_zoom);
    across = fmin(ldexp(across, place->zoom), fmax(across, 2 * CLOSEST));
    down = fmin(ldexp(down, place->zoom), fmax(down, 2 * CLOSEST));
    return (Window){length,
                    aim_axis(&place->left, length, place->cursor % length, across, (size_t)width),
                    aim_axis(&place->top, rows, place->cursor / length, down, (size_t)height)};
}

static Ink warm_ink(double level) {
    level = round(level * (WARM_SHADES - 1)) / (WARM_SHADES - 1);
    return level < 0.6 ? color_mix(COLOR_BACKGROUND, COLOR_CHANGED, 0.55 + level * 0.75)
                       : color_mix(COLOR_CHANGED, COLOR_BRIGHT, (level - 0.6) * 1.5);
}

static void draw_pixel(const Sheet *sheet, const SheetPlace *place, size_t x, size_t y) {
    const Window *window = &sheet->pixels.window;
    const Tally *pixel = &sheet->pixels.tallies[y * window->across.pixels + x];
    Canvas canvas = sheet->layout.picture;
    unsigned mark = heat_mark(sheet, pixel);
    if ((place->hide_marks && pixel->numbers) || (mark == CELL_CHANGED && !sheet->layout.warm))
        mark = 0;
    if (!mark && !pixel->numbers)
        return;
    double level = pixel->numbers ? scale_level(sheet, pixel->sum / (double)pixel->numbers) : 0;
    Ink ink = !mark                                          ? color_ramp(level)
              : mark == CELL_CHANGED && panes_tinted(canvas) ? warm_ink(level)
                                                             : heat_mark_ink(mark);
    uint32_t glyph = mark ? (uint32_t)*heat_mark_glyph(mark) : 0;
    if (axis_covers(window->across, x, place->cursor % window->row_length) &&
        axis_covers(window->down, y, place->cursor / window->row_length)) {
        ink = COLOR_CURSOR;
        glyph = '@';
    }
    for (int part = 0, width = pixel_columns(canvas); part < width; part++)
        if (width == 1 || !glyph)
            plot_pixel(canvas, (int)x * width + part, (int)y, ink);
        else
            canvas_put(canvas, (int)x * width + part, (int)y, glyph,
                       mark == CELL_UNWRITTEN && glyph != '@' ? style_plain(COLOR_BORDER)
                                                              : style_marked(ink));
}

/* The tally of the pixels in a line of character cells, along or across the picture. */
static Tally tally_line(const Sheet *sheet, bool column, size_t first, size_t count) {
    size_t width = sheet->pixels.window.across.pixels, height = sheet->pixels.window.down.pixels;
    Tally tally = {0};
    for (size_t line = first; line < MIN(first + count, column ? width : height); line++)
        for (size_t i = 0; i < (column ? height : width); i++)
            tally_add(&tally, &sheet->pixels.tallies[column ? i * width + line : line * width + i]);
    return tally;
}

/* Beside each line of pixels: the cursor, or else whether it holds a NaN or a changed cell. */
static void draw_margin(const Sheet *sheet, const SheetPlace *place, Canvas strip, bool top) {
    const Window *window = &sheet->pixels.window;
    Axis axis = top ? window->across : window->down;
    size_t cursor = top ? place->cursor % window->row_length : place->cursor / window->row_length;
    size_t together = top ? 1 : (size_t)plot_pixel_rows(strip);
    bool pointed = false;
    for (size_t pixel = 0; pixel < axis.pixels; pixel += together) {
        Canvas cell =
            top ? canvas_area(strip, (int)pixel * pixel_columns(strip), 0, pixel_columns(strip), 1)
                : canvas_area(strip, 0, (int)(pixel / together), 1, 1);
        Tally line = tally_line(sheet, top, pixel, together);
        if (line.nan && !place->hide_marks)
            canvas_fill(cell, '!', style_bold(COLOR_BAD));
        else if (line.changed && !place->hide_marks)
            canvas_fill(cell, top ? U'━' : U'┃', style_plain(COLOR_CHANGED));
        if (!pointed && cursor < axis_end(axis, pixel + together - 1)) {
            canvas_put(cell, 0, 0, top ? U'▼' : U'▶', style_bold(COLOR_CURSOR));
            pointed = true;
        }
    }
}

static void draw_numbers(const Sheet *sheet, Canvas side, Canvas head) {
    const Window *window = &sheet->pixels.window;
    size_t unit = window->row_length == sheet->cells.buffer.columns ? 1 : window->row_length;
    Style quiet = style_plain(COLOR_MUTED);
    size_t tall = (size_t)plot_pixel_rows(side), latest = SIZE_MAX;
    for (size_t y = 0, free = 0; y < window->down.pixels; y += tall) {
        size_t row = axis_start(window->down, y);
        if (row != latest && y >= free) {
            text_print(side, 0, (int)(y / tall), quiet, "%*zu", side.width - 1, row * unit);
            free = y + TICK_SPACE * tall;
        }
        latest = row;
    }
    size_t step = 1, wide = (size_t)pixel_columns(head);
    while (step * window->across.pixels * wide < window->across.count * 2 * TICK_SPACE)
        step *= 2;
    for (size_t x = 0; x < window->across.pixels; x++) {
        size_t tick = (axis_end(window->across, x) - 1) / step * step;
        bool opens = x ? tick >= axis_end(window->across, x - 1) : tick >= window->across.first;
        if (opens && (int)(x * wide) + snprintf(NULL, 0, "+%zu", tick) <= head.width)
            text_print(head, (int)(x * wide), 0, quiet, unit > 1 ? "+%zu" : "%zu", tick);
    }
}

/* Where nearly all has changed, the margins say so, and the pixels keep to the values. */
static bool is_mostly_changed(const Pixels *pixels) {
    size_t changed = 0, same = 0;
    for (size_t i = 0; i < pixels->window.across.pixels * pixels->window.down.pixels; i++) {
        changed += pixels->tallies[i].changed > 0;
        same += !pixels->tallies[i].changed && pixels->tallies[i].numbers;
    }
    return changed > 4 && !same;
}

void heat_draw(Sheet *sheet, SheetPlace *place, Canvas canvas) {
    const Buffer *buffer = &sheet->cells.buffer;
    int wide = pixel_columns(canvas), tall = plot_pixel_rows(canvas),
        head = 1 + (canvas.height > 8);
    bool list = buffer->rows == 1 || buffer->columns == 1;
    int side = 2 + snprintf(NULL, 0, "%zu", (list ? buffer_count(buffer) : buffer->rows) - 1);
    int width = (canvas.width - side - 2) / wide, height = (canvas.height - head) * tall;
    if (width < 1 || height < 1)
        return;
    Window window = aim(sheet, place, width, height);
    if (!pixels_aim(&sheet->pixels, &sheet->cells, &window))
        return;
    sheet_work(sheet, place);
    canvas = canvas_centered(canvas, side + (int)window.across.pixels * wide,
                             head + ((int)window.down.pixels + tall - 1) / tall);
    Canvas above = canvas_cut_top(&canvas, head), beside = canvas_cut_left(&canvas, side);
    canvas_cut_left(&above, side);
    Layout *layout = &sheet->layout;
    layout->picture = canvas;
    layout->pixel_rows = tall;
    layout->warm = !is_mostly_changed(&sheet->pixels);
    layout->row_length = window.row_length;
    layout->step_across = MAX(1, window.across.count / window.across.pixels);
    layout->step_down = MAX(1, window.down.count / window.down.pixels);
    layout->page = window.down.count;
    for (size_t y = 0; y < window.down.pixels; y++)
        for (size_t x = 0; x < window.across.pixels; x++)
            draw_pixel(sheet, place, x, y);
    draw_margin(sheet, place, canvas_cut_bottom(&above, 1), true);
    draw_margin(sheet, place, canvas_cut_right(&beside, 1), false);
    draw_numbers(sheet, beside, above);
}
