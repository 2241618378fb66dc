/* Pixels, bars, dots and lines. */
#include "tui/canvas/plot.h"

#include <math.h>
#include <stddef.h>

enum { BRAILLE = 0x2800 };

int plot_pixel_rows(Canvas canvas) {
    return canvas.surface->ascii || canvas.surface->palette == PALETTE_NONE ? 1 : 2;
}

static void plot_shade(Canvas canvas, int x, int y, Ink color) {
    static const uint32_t shades[2][6] = {U" ·░▒▓█", U" .:+*#"};
    double page = color_lightness(COLOR_BACKGROUND);
    double contrast = color_contrast(color) / fmax(page, 1 - page);
    int level = contrast < 0.09 ? 0 : 1 + (int)fmin(contrast * 5, 4);
    canvas_put(canvas, x, y, shades[canvas.surface->ascii][level],
               style_on(color_mix(color, color_readable_on(color), 0.3), color));
}

void plot_pixel(Canvas canvas, int x, int y, Ink color) {
    if (plot_pixel_rows(canvas) == 1) {
        plot_shade(canvas, x, y, color);
        return;
    }
    const Cell *cell = y < 0 ? NULL : canvas_cell(canvas, x, y / 2);
    if (!cell)
        return;
    Ink halves[2] = {cell->glyph == U'▀' ? cell->style.foreground : cell->style.background,
                     cell->style.background};
    halves[y % 2] = color;
    canvas_put(canvas, x, y / 2, U'▀', style_on(halves[0], halves[1]));
}

/* The length of a bar in eighths of a cell, which in ASCII come only eight at a time. */
static int eighths(Canvas canvas, double fraction, int cells) {
    if (!(fraction > 0))
        return 0;
    int unit = canvas.surface->ascii ? 8 : 1;
    return unit * (int)fmax(1, round(fmin(fraction, 1) * cells * 8 / unit));
}

void plot_bar_up(Canvas canvas, double fraction, Ink color) {
    int length = eighths(canvas, fraction, canvas.height);
    canvas_fill(canvas_cut_bottom(&canvas, length / 8), U'█', style_plain(color));
    if (length % 8)
        canvas_fill(canvas_cut_bottom(&canvas, 1), U'▁' + length % 8 - 1, style_plain(color));
}

void plot_bar_right(Canvas canvas, double fraction, Ink color) {
    int length = eighths(canvas, fraction, canvas.width);
    canvas_fill(canvas_cut_left(&canvas, length / 8), U'█', style_plain(color));
    if (length % 8)
        canvas_fill(canvas_cut_left(&canvas, 1), U'█' + 8 - length % 8, style_plain(color));
}

static void put_dot(Canvas canvas, int x, int y, Ink color, uint32_t ascii) {
    static const uint8_t bits[DOT_COLUMNS][DOT_ROWS] = {{0x01, 0x02, 0x04, 0x40},
                                                        {0x08, 0x10, 0x20, 0x80}};
    const Cell *cell = x < 0 || y < 0 ? NULL : canvas_cell(canvas, x / DOT_COLUMNS, y / DOT_ROWS);
    if (!cell)
        return;
    uint32_t dots = (cell->glyph & ~0xffu) == BRAILLE ? cell->glyph : BRAILLE;
    canvas_put(canvas, x / DOT_COLUMNS, y / DOT_ROWS,
               canvas.surface->ascii ? ascii : dots | bits[x % DOT_COLUMNS][y % DOT_ROWS],
               style_plain(color));
}

void plot_dot(Canvas canvas, int x, int y, Ink color) {
    put_dot(canvas, x, y, color, '.');
}

/* Narrows `span`, a range of t, to where start + t * change lies from low to high. */
static void clip_span(double span[2], double start, double change, double low, double high) {
    if (change == 0) {
        if (start < low || start > high)
            span[1] = -1;
        return;
    }
    double a = (low - start) / change, b = (high - start) / change;
    span[0] = fmax(span[0], fmin(a, b));
    span[1] = fmin(span[1], fmax(a, b));
}

static uint32_t stroke(double dx, double dy) {
    if (fabs(dy) < 0.5 * fabs(dx))
        return '-';
    return fabs(dx) < 0.25 * fabs(dy) ? '|' : dx * dy > 0 ? '\\' : '/';
}

void plot_line(Canvas canvas, double x0, double y0, double x1, double y1, Ink color) {
    double dx = x1 - x0, dy = y1 - y0, span[2] = {0, 1};
    double left = (canvas.clip.x - canvas.x) * DOT_COLUMNS;
    double top = (canvas.clip.y - canvas.y) * DOT_ROWS;
    clip_span(span, x0, dx, left - 1, left + canvas.clip.width * DOT_COLUMNS);
    clip_span(span, y0, dy, top - 1, top + canvas.clip.height * DOT_ROWS);
    if (!isfinite(dx + dy) || span[0] > span[1])
        return;
    /* ASCII takes a step a cell, or its strokes would double up. */
    double length = canvas.surface->ascii ? fmax(fabs(dx) / DOT_COLUMNS, fabs(dy) / DOT_ROWS)
                                          : fmax(fabs(dx), fabs(dy));
    int steps = (int)fmax(1, ceil(length * (span[1] - span[0])));
    uint32_t ascii = stroke(dx, dy);
    for (int i = 0; i <= steps; i++) {
        double t = span[0] + (span[1] - span[0]) * i / steps;
        put_dot(canvas, (int)lround(x0 + t * dx), (int)lround(y0 + t * dy), color, ascii);
    }
}

double plot_ease(double progress) {
    progress = fmin(fmax(progress, 0), 1);
    return progress * progress * (3 - 2 * progress);
}
