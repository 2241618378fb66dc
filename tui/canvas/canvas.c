/* Surfaces, their parts and their cells. */
#include "tui/canvas/canvas.h"

#include <stdlib.h>
#include <string.h>

#include "tui/canvas/glyphs.h"
#include "tui/canvas/text.h"

static int clamp(int64_t value, int low, int high) {
    return value < low ? low : value > high ? high : (int)value;
}

Surface *surface_create(int width, int height, Palette palette, bool ascii) {
    Surface *surface = malloc(sizeof *surface + (size_t)width * height * sizeof(Cell));
    if (!surface)
        return NULL;
    *surface = (Surface){.width = width, .height = height, .palette = palette, .ascii = ascii};
    surface_canvas(surface);
    return surface;
}

Canvas surface_canvas(Surface *surface) {
    int width = surface->width, height = surface->height;
    for (int i = 0; i < width * height; i++)
        surface->cells[i] = (Cell){' ', 0, style_on(COLOR_TEXT, COLOR_BACKGROUND)};
    return (Canvas){surface, 0, 0, width, height, {0, 0, width, height}};
}

char *surface_text(const Surface *surface) {
    enum { CELL_BYTES = 8 };
    char *text = calloc((size_t)surface->height * (surface->width * CELL_BYTES + 1) + 1, 1);
    char *end = text;
    for (int y = 0; text && y < surface->height; y++) {
        const char *line = end;
        for (int x = 0; x < surface->width; x++) {
            const Cell *cell = &surface->cells[y * surface->width + x];
            text_append(end, CELL_BYTES + 1, cell->glyph);
            text_append(end, CELL_BYTES + 1, cell->combining);
            end += strlen(end);
        }
        while (end > line && end[-1] == ' ')
            *--end = '\0';
        *end++ = '\n';
    }
    return text;
}

Canvas canvas_area(Canvas canvas, int x, int y, int width, int height) {
    Canvas area = {canvas.surface,          canvas.x + x, canvas.y + y, width < 0 ? 0 : width,
                   height < 0 ? 0 : height, canvas.clip};
    int right = canvas.clip.x + canvas.clip.width, bottom = canvas.clip.y + canvas.clip.height;
    area.clip.x = clamp(area.x, canvas.clip.x, right);
    area.clip.y = clamp(area.y, canvas.clip.y, bottom);
    area.clip.width = clamp((int64_t)area.x + area.width, area.clip.x, right) - area.clip.x;
    area.clip.height = clamp((int64_t)area.y + area.height, area.clip.y, bottom) - area.clip.y;
    return area;
}

Canvas canvas_inset(Canvas canvas, int columns, int rows) {
    return canvas_area(canvas, columns, rows, canvas.width - 2 * columns, canvas.height - 2 * rows);
}

Canvas canvas_centered(Canvas canvas, int width, int height) {
    width = clamp(width, 0, canvas.width);
    height = clamp(height, 0, canvas.height);
    return canvas_area(canvas, (canvas.width - width) / 2, (canvas.height - height) / 2, width,
                       height);
}

Canvas canvas_cut_top(Canvas *canvas, int rows) {
    Canvas strip = canvas_area(*canvas, 0, 0, canvas->width, clamp(rows, 0, canvas->height));
    *canvas = canvas_area(*canvas, 0, strip.height, canvas->width, canvas->height - strip.height);
    return strip;
}

Canvas canvas_cut_left(Canvas *canvas, int columns) {
    Canvas strip = canvas_area(*canvas, 0, 0, clamp(columns, 0, canvas->width), canvas->height);
    *canvas = canvas_area(*canvas, strip.width, 0, canvas->width - strip.width, canvas->height);
    return strip;
}

Canvas canvas_cut_bottom(Canvas *canvas, int rows) {
    Canvas strip = *canvas;
    *canvas = canvas_cut_top(&strip, strip.height - rows);
    return strip;
}

Canvas canvas_cut_right(Canvas *canvas, int columns) {
    Canvas strip = *canvas;
    *canvas = canvas_cut_left(&strip, strip.width - columns);
    return strip;
}

static bool contains(Rectangle area, int64_t x, int64_t y) {
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

bool canvas_locate(Canvas canvas, int *x, int *y) {
    if (!contains(canvas.clip, *x, *y))
        return false;
    *x -= canvas.x;
    *y -= canvas.y;
    return true;
}

Cell *canvas_cell(Canvas canvas, int x, int y) {
    if (!contains(canvas.clip, (int64_t)canvas.x + x, (int64_t)canvas.y + y))
        return NULL;
    return &canvas.surface->cells[(canvas.y + y) * canvas.surface->width + canvas.x + x];
}

void canvas_put(Canvas canvas, int x, int y, uint32_t glyph, Style style) {
    Cell *cell = canvas_cell(canvas, x, y);
    if (!cell)
        return;
    /* Half of a wide glyph cannot be shown. */
    if (!cell->glyph)
        cell[-1] = (Cell){' ', 0, cell[-1].style};
    if (canvas.x + x + 1 < canvas.surface->width && !cell[1].glyph)
        cell[1].glyph = ' ';
    if (style.background == COLOR_KEEP)
        style.background = cell->style.background;
    if (glyph < ' ')
        glyph = ' ';
    *cell = (Cell){canvas.surface->ascii ? glyph_ascii(glyph) : glyph, 0, style};
}

void canvas_fill(Canvas canvas, uint32_t glyph, Style style) {
    for (int y = 0; y < canvas.clip.height; y++)
        for (int x = 0; x < canvas.clip.width; x++)
            canvas_put(canvas, canvas.clip.x - canvas.x + x, canvas.clip.y - canvas.y + y, glyph,
                       style);
}

void canvas_tint(Canvas canvas, Ink background) {
    for (int y = canvas.clip.y; y < canvas.clip.y + canvas.clip.height; y++)
        for (int x = canvas.clip.x; x < canvas.clip.x + canvas.clip.width; x++)
            canvas.surface->cells[y * canvas.surface->width + x].style.background = background;
}
