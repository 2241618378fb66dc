/* The marks of a sketch: lines, arrowheads, labels, fills and vertices. */
#include "tui/views/graph/sketch.h"

#include <math.h>
#include <string.h>

#include "tui/canvas/plot.h"
#include "tui/canvas/text.h"
#include "tui/views/panes.h"
#include "tui/views/words.h"

static bool find(const Sketch *sketch, uint32_t vertex, Spot *spot) {
    if (vertex >= sketch->map->graph->vertex_count)
        return false;
    *spot = sketch->spots[vertex];
    return isfinite(spot->x + spot->y);
}

static Spot along(Spot a, Spot b, double part) {
    return (Spot){between(a.x, b.x, part), between(a.y, b.y, part)};
}

static int column_of(Spot spot) {
    return (int)floorf(spot.x / DOT_COLUMNS);
}

static int row_of(Spot spot) {
    return (int)floorf(spot.y / DOT_ROWS);
}

/* NULL outside the canvas. */
static uint8_t *layer_at(const Sketch *sketch, int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < sketch->canvas.width && y < sketch->canvas.height;
    return inside ? &sketch->layers[y * sketch->canvas.width + x] : NULL;
}

/* `stroke` is what stands for the dot in ASCII. */
static void put_dot(Sketch *sketch, Spot spot, Pen pen, uint32_t stroke) {
    int x = column_of(spot), y = row_of(spot);
    uint8_t *layer = layer_at(sketch, x, y);
    if (!layer || *layer > pen.layer)
        return;
    bool ascii = sketch->canvas.surface->ascii;
    if (*layer < pen.layer || ascii)
        canvas_put(sketch->canvas, x, y, ascii ? stroke : ' ', style_plain(pen.ink));
    *layer = pen.layer;
    if (!ascii)
        plot_dot(sketch->canvas, (int)spot.x, (int)spot.y, pen.ink);
}

static uint32_t ascii_stroke(const Sketch *sketch, Layer layer, double dx, double dy) {
    if (layer == LAYER_IDLE)
        return '.';
    if (layer == LAYER_TOP || (layer == LAYER_STRONG && !sketch->canvas.surface->palette))
        return layer == LAYER_TOP ? '*' : '#';
    if (2 * fabs(dy) < fabs(dx))
        return '-';
    return 3 * fabs(dx) < fabs(dy) ? '|' : (dx > 0) == (dy > 0) ? '\\' : '/';
}

/* The steps of a line that can fall between 0 and `size` on one axis. */
static void limit_steps(double start, double step, double size, double *first, double *last) {
    double enter = (-1 - start) / step, leave = (size + 1 - start) / step;
    *first = fmax(*first, floor(fmin(enter, leave)));
    *last = fmin(*last, ceil(fmax(enter, leave)));
}

void sketch_line(Sketch *sketch, uint32_t from, uint32_t to, Pen pen, double part) {
    Spot a, b;
    if (!find(sketch, from, &a) || !find(sketch, to, &b) || part <= 0)
        return;
    const Surface *surface = sketch->canvas.surface;
    double dx = b.x - a.x, dy = b.y - a.y;
    double steps = ceil(surface->ascii ? fmax(fabs(dx) / DOT_COLUMNS, fabs(dy) / DOT_ROWS)
                                       : fmax(fabs(dx), fabs(dy)));
    steps = fmax(steps, 1);
    double first = 0, last = steps * part;
    limit_steps(a.x, dx / steps, sketch->canvas.width * DOT_COLUMNS, &first, &last);
    limit_steps(a.y, dy / steps, sketch->canvas.height * DOT_ROWS, &first, &last);
    if (!(first <= last))
        return;
    bool dotted = pen.layer == LAYER_IDLE && !surface->ascii && !surface->palette;
    bool thick = !surface->ascii && pen.layer >= LAYER_STRONG && sketch->detail == DETAIL_NAMES;
    bool flat = fabs(dx) > fabs(dy);
    uint32_t stroke = ascii_stroke(sketch, pen.layer, dx, dy);
    for (int step = (int)first; step <= (int)last; step += dotted ? 3 : 1) {
        Spot spot = along(a, b, step / steps);
        put_dot(sketch, spot, pen, stroke);
        if (thick)
            put_dot(sketch, (Spot){spot.x + !flat, spot.y + flat}, pen, stroke);
    }
}

/* Writes a label around a spot, unless that would cover another or a vertex. */
static bool put_label(Sketch *sketch, Spot spot, const char *text, Style style, int gap) {
    int width = text_width(sketch->canvas, text);
    int left = column_of(spot) - (width - 1) / 2, y = row_of(spot);
    for (int x = left - gap; x < left + width + gap; x++) {
        const uint8_t *layer = layer_at(sketch, x, y);
        if (!layer || *layer >= LAYER_LABEL)
            return false;
    }
    memset(layer_at(sketch, left, y), LAYER_LABEL, width);
    text_draw(sketch->canvas, left, y, style, text);
    return true;
}

void sketch_arrow(Sketch *sketch, uint32_t from, uint32_t to, Ink ink) {
    static const char *const heads[] = {"◀", "◤", "▲", "◥", "▶", "◢", "▼", "◣"};
    Spot a, b;
    if (!find(sketch, from, &a) || !find(sketch, to, &b) || sketch->detail == DETAIL_DOTS)
        return;
    double length = hypotf(b.x - a.x, b.y - a.y), turn = atan2f(b.y - a.y, b.x - a.x) / M_PI + 1;
    long head = sketch->canvas.surface->ascii ? 2 * lround(turn * 2) : lround(turn * 4);
    int nearest = (int)fmax(3, fmin(length / 5, 9));
    for (int back = nearest; back < length * 0.6 && back < 40; back++)
        if (put_label(sketch, along(b, a, back / length), heads[head % 8], style_bold(ink), 0))
            return;
}

void sketch_edge_label(Sketch *sketch, uint32_t from, uint32_t to, const char *text, Style style) {
    static const double places[] = {0.5, 0.42, 0.58, 0.33, 0.67};
    Spot a, b;
    if (!find(sketch, from, &a) || !find(sketch, to, &b))
        return;
    for (int gap = 1; gap >= 0; gap--)
        for (size_t i = 0; i < sizeof places / sizeof *places; i++)
            if (put_label(sketch, along(a, b, places[i]), text, style, gap))
                return;
}

static bool find_corners(const Sketch *sketch, const uint32_t corners[3], Spot spots[3]) {
    return find(sketch, corners[0], &spots[0]) && find(sketch, corners[1], &spots[1]) &&
           find(sketch, corners[2], &spots[2]);
}

void sketch_fill(Sketch *sketch, const uint32_t corners[3], Ink ink) {
    Spot spots[3];
    if (!find_corners(sketch, corners, spots) || !panes_tinted(sketch->canvas))
        return;
    for (int y = 0; y < sketch->canvas.height; y++) {
        double level = (y + 0.5) * DOT_ROWS, left = INFINITY, right = -INFINITY;
        for (int side = 0; side < 3; side++) {
            Spot a = spots[side], b = spots[(side + 1) % 3];
            if ((a.y < level) == (b.y < level))
                continue;
            double x = between(a.x, b.x, (level - a.y) / (b.y - a.y)) / DOT_COLUMNS;
            left = fmin(left, x);
            right = fmax(right, x);
        }
        if (left < right)
            canvas_tint(canvas_area(sketch->canvas, (int)lround(left), y,
                                    (int)(lround(right) - lround(left)), 1),
                        ink);
    }
}

void sketch_mark(Sketch *sketch, const uint32_t corners[3], uint32_t glyph, Ink ink) {
    Spot spots[3];
    char text[8] = "";
    text_append(text, sizeof text, glyph);
    if (find_corners(sketch, corners, spots))
        put_label(sketch, along(along(spots[0], spots[1], 0.5), spots[2], 1 / 3.0), text,
                  style_bold(ink), 0);
}

static void put_name(Sketch *sketch, uint32_t vertex, Spot spot, VertexLook look) {
    Canvas canvas = sketch->canvas;
    Phrase name = words_vertex(sketch->map->graph, vertex);
    if (sketch->detail == DETAIL_NAMES)
        name = words_start(name.text, sketch->name_length);
    SAY(name.text, "%s", look.suffix ? look.suffix : "");
    int padding = sketch->detail == DETAIL_NAMES ? sketch->padding : 0;
    int width = text_width(canvas, name.text) + 2 * padding, y = row_of(spot);
    int left = (int)within(column_of(spot) - (width - 1) / 2, 0, canvas.width - width);
    Style style = style_marked(look.ink);
    if (look.quiet)
        style = style_on(look.ink, panes_tinted(canvas) ? COLOR_SELECTION : COLOR_BACKGROUND);
    style.attributes |= STYLE_BOLD;
    canvas_fill(canvas_area(canvas, left, y, width, 1), ' ', style);
    text_draw(canvas, left + padding, y, style, name.text);
    if (look.selected) {
        Style bracket = {COLOR_CURSOR, COLOR_BACKGROUND, STYLE_BOLD};
        canvas_put(canvas, --left, y, '[', bracket);
        canvas_put(canvas, left + ++width, y, ']', bracket);
        width++;
    }
    for (int x = most(left, 0); x < least(left + width, canvas.width); x++)
        *layer_at(sketch, x, y) = LAYER_VERTEX;
}

void sketch_vertex(Sketch *sketch, uint32_t vertex, VertexLook look) {
    Spot spot;
    uint8_t *layer = NULL;
    if (find(sketch, vertex, &spot))
        layer = layer_at(sketch, column_of(spot), row_of(spot));
    if (!layer)
        return;
    if (sketch->detail == DETAIL_NAMES || look.named || look.selected) {
        put_name(sketch, vertex, spot, look);
    } else if (sketch->detail == DETAIL_DOTS) {
        put_dot(sketch, spot, (Pen){look.ink, look.quiet ? LAYER_IDLE : LAYER_PLAIN}, 'o');
    } else if (*layer < LAYER_VERTEX) {
        canvas_put(sketch->canvas, column_of(spot), row_of(spot), look.quiet ? U'•' : U'●',
                   style_plain(look.ink));
        *layer = LAYER_LABEL;
    }
}
