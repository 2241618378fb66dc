/* Raw buffers: a matrix scrolls both ways, and a list wraps into rows. */
#include "tui/viewer/raw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tui/canvas/text.h"
#include "tui/widgets/dialogs.h"

enum { PAGE_UP = VIEW_OWN, PAGE_DOWN, NEXT_CHANGE, GO_TO, MEASURED_CELLS = 2048 };

typedef struct {
    size_t buffer, cursor;
    size_t top, left, columns; /* of the table as last drawn */
    int cell_width;            /* it only grows, so that the table stands still */
    Canvas cells;
    int64_t counted_frame; /* `changes` is that frame's, as counting is slow in a large buffer */
    size_t changes;
} Raw;

const Buffer *raw_buffer_at(const Frame *frame, size_t index) {
    if (index < frame->buffer_count)
        return &frame->buffers[index];
    index -= frame->buffer_count;
    return index < frame->info->constant_count ? &frame->info->constants[index] : NULL;
}

void raw_select(void *view, size_t index) {
    *(Raw *)view = (Raw){.buffer = index, .columns = 1, .cell_width = 1, .counted_frame = -1};
}

static void *create(const Frame *first) {
    (void)first;
    Raw *raw = malloc(sizeof *raw);
    if (raw)
        raw_select(raw, 0);
    return raw;
}

/* The selected buffer, with the cursor brought inside it; NULL if there is no cell to show. */
static const Buffer *cells_of(Raw *raw, const Scene *scene) {
    const Buffer *buffer = raw_buffer_at(scene->frame, raw->buffer);
    if (!buffer || !buffer_count(buffer))
        return NULL;
    raw->cursor = MIN(raw->cursor, buffer_count(buffer) - 1);
    return buffer;
}

static int digits(size_t number) {
    return snprintf(NULL, 0, "%zu", number);
}

static void measure(Raw *raw, const Buffer *buffer) {
    size_t first = raw->cursor - MIN(raw->cursor, MEASURED_CELLS / 2);
    int width = MAX(raw->cell_width, buffer->rows > 1 ? digits(buffer->columns - 1) + 1 : 4);
    for (size_t i = first; i < MIN(buffer_count(buffer), first + MEASURED_CELLS); i++)
        width = MAX(width, (int)strlen(buffer_text(buffer, i).text) + 1);
    raw->cell_width = width;
}

/* The first of `shown` places out of `count`, moved as little as keeps `place` among them. */
static size_t scrolled(size_t first, size_t place, size_t shown, size_t count) {
    first = MIN(MIN(first, place), count - MIN(count, shown));
    return place >= first + shown ? place - shown + 1 : first;
}

static size_t wrapped_columns(size_t room) {
    size_t columns = 1;
    while (columns * 2 <= room)
        columns *= 2;
    return columns;
}

static void draw_cell(const Raw *raw, int x, int y, const Buffer *buffer, const Buffer *before,
                      size_t index) {
    ElementText value = buffer_text(buffer, index);
    Style style = style_plain(strcmp(value.text, "0") ? COLOR_TEXT : COLOR_MUTED);
    if (buffer_changed(buffer, before, index))
        style = (Style){COLOR_CHANGED, COLOR_KEEP, STYLE_BOLD | STYLE_UNDERLINE};
    Canvas cell = canvas_area(raw->cells, x * raw->cell_width + 1, y, raw->cell_width - 1, 1);
    if (index == raw->cursor) {
        style = style_marked(style.attributes ? COLOR_CHANGED : COLOR_CURSOR);
        canvas_fill(cell, ' ', style);
    }
    text_fit(cell, 0, 0, cell.width, ALIGN_RIGHT, style, value.text);
}

static void draw_heading(Canvas canvas, int x, int y, int width, size_t number, bool current) {
    text_print(canvas, x, y, current ? style_bold(COLOR_ACCENT) : style_plain(COLOR_MUTED), "%*zu",
               width, number);
}

static void draw_table(Raw *raw, Canvas canvas, const Buffer *buffer, const Buffer *before) {
    size_t count = buffer_count(buffer);
    bool list = buffer->rows == 1;
    measure(raw, buffer);
    Canvas side = canvas_cut_left(&canvas, digits((list ? count : buffer->rows) - 1) + 2);
    Canvas head = canvas_cut_top(&canvas, 1);
    size_t room = (size_t)MAX(1, canvas.width / raw->cell_width), high = MAX(1, canvas.height);
    raw->cells = canvas;
    raw->columns = list ? MIN(count, wrapped_columns(room)) : buffer->columns;
    size_t rows = (count + raw->columns - 1) / raw->columns, wide = MIN(room, raw->columns);
    size_t row = raw->cursor / raw->columns, column = raw->cursor % raw->columns;
    raw->top = scrolled(raw->top, row, high, rows);
    raw->left = scrolled(raw->left, column, wide, raw->columns);
    for (size_t x = 0; x < wide; x++)
        draw_heading(head, x * raw->cell_width, 0, raw->cell_width, raw->left + x,
                     raw->left + x == column);
    for (size_t y = 0; y < high && raw->top + y < rows; y++) {
        size_t start = (raw->top + y) * raw->columns;
        draw_heading(side, 0, y + 1, side.width - 1, list ? start : raw->top + y,
                     raw->top + y == row);
        for (size_t x = 0; x < wide && start + raw->left + x < count; x++)
            draw_cell(raw, x, y, buffer, before, start + raw->left + x);
    }
}

static void draw(void *view, Canvas canvas, const Scene *scene) {
    Raw *raw = view;
    const Buffer *buffer = raw_buffer_at(scene->frame, raw->buffer);
    char title[128] = "";
    if (buffer)
        snprintf(title, sizeof title, "%.48s · %s · %zu × %zu", buffer->name,
                 element_name(buffer->type), buffer->rows, buffer->columns);
    Canvas inside = text_panel(canvas, title, true);
    if (buffer && cells_of(raw, scene))
        draw_table(raw, inside, buffer, frame_buffer(scene->before, buffer->name));
    else
        text_wrap(canvas_inset(inside, 1, 0), style_plain(COLOR_MUTED), "This buffer is empty.");
}

static void describe_cell(const Buffer *buffer, const Buffer *before, size_t index, char *text,
                          size_t size) {
    char place[64];
    if (buffer->rows == 1)
        snprintf(place, sizeof place, "[%zu]", index);
    else
        snprintf(place, sizeof place, "[%zu][%zu]", index / buffer->columns,
                 index % buffer->columns);
    bool changed = buffer_changed(buffer, before, index);
    snprintf(text, size, "%.48s%s = %s%s%s", buffer->name, place, buffer_text(buffer, index).text,
             changed ? ", and was " : "", changed ? buffer_text(before, index).text : "");
}

static void describe(void *view, const Scene *scene, Caption *caption) {
    Raw *raw = view;
    const Buffer *buffer = cells_of(raw, scene);
    if (!buffer)
        return;
    const Buffer *before = frame_buffer(scene->before, buffer->name);
    if (raw->counted_frame != scene->frame->number)
        raw->changes = buffer_count_changes(buffer, before);
    raw->counted_frame = scene->frame->number;
    describe_cell(buffer, before, raw->cursor, caption->cursor, sizeof caption->cursor);
    snprintf(caption->tally, sizeof caption->tally, "%.20s of %.12s changed",
             text_count((int64_t)raw->changes).text,
             text_quantity((double)buffer_count(buffer)).text);
    caption_add_legend(caption, "42",
                       (Style){COLOR_CHANGED, COLOR_KEEP, STYLE_BOLD | STYLE_UNDERLINE},
                       "changed by this launch");
    caption_add_legend(caption, "42", style_marked(COLOR_CURSOR), "cursor");
}

static void go_to_next_change(Raw *raw, const Buffer *buffer, const Buffer *before) {
    size_t count = raw->changes ? buffer_count(buffer) : 0;
    for (size_t ahead = 1; ahead < count; ahead++)
        if (buffer_changed(buffer, before, (raw->cursor + ahead) % count)) {
            raw->cursor = (raw->cursor + ahead) % count;
            return;
        }
}

static void ask_for_cell(Raw *raw, const Buffer *buffer) {
    char text[48] = "", *end;
    if (!dialog_prompt("Go to a cell", "Its index, or its row and column, from 0.", text,
                       sizeof text))
        return;
    size_t first = strtoull(text, &end, 10), index = first;
    bool valid = end != text;
    end += strspn(end, " ,");
    if (*end) {
        size_t column = strtoull(end, &end, 10);
        valid &= !*end && first < buffer->rows && column < buffer->columns;
        index = first * buffer->columns + column;
    }
    if (valid && index < buffer_count(buffer))
        raw->cursor = index;
    else
        dialog_message("Go to a cell", "This buffer has no such cell.");
}

static void move_rows(Raw *raw, size_t count, size_t rows, bool down) {
    size_t room = (down ? count - 1 - raw->cursor : raw->cursor) / raw->columns;
    size_t distance = MIN(rows, room) * raw->columns;
    raw->cursor = down ? raw->cursor + distance : raw->cursor - distance;
}

static void act(void *view, const Scene *scene, int action) {
    Raw *raw = view;
    const Buffer *buffer = cells_of(raw, scene);
    if (action == VIEW_PANE)
        raw_select(raw, raw_buffer_at(scene->frame, raw->buffer + 1) ? raw->buffer + 1 : 0);
    if (!buffer)
        return;
    if (action == VIEW_LEFT)
        raw->cursor -= raw->cursor > 0;
    else if (action == VIEW_RIGHT)
        raw->cursor++;
    else if (action == VIEW_UP || action == VIEW_DOWN)
        move_rows(raw, buffer_count(buffer), 1, action == VIEW_DOWN);
    else if (action == VIEW_ZOOM_IN || action == VIEW_ZOOM_OUT) /* the wheel */
        move_rows(raw, buffer_count(buffer), raw->cells.height, action == VIEW_ZOOM_OUT);
    else if (action == PAGE_UP || action == PAGE_DOWN)
        move_rows(raw, buffer_count(buffer), raw->cells.height, action == PAGE_DOWN);
    else if (action == NEXT_CHANGE)
        go_to_next_change(raw, buffer, frame_buffer(scene->before, buffer->name));
    else if (action == GO_TO)
        ask_for_cell(raw, buffer);
}

static void click(void *view, const Scene *scene, int x, int y) {
    Raw *raw = view;
    const Buffer *buffer = cells_of(raw, scene);
    if (!buffer || !canvas_locate(raw->cells, &x, &y))
        return;
    size_t column = raw->left + x / raw->cell_width, index = (raw->top + y) * raw->columns + column;
    if (column < raw->columns && index < buffer_count(buffer))
        raw->cursor = index;
}

static const Binding bindings[] = {
    VIEW_CURSOR_KEYS("cell", "Move the cursor"),
    {{PRESS_TAB}, VIEW_PANE, "buffer", "Next buffer"},
    {{'c'}, NEXT_CHANGE, "change", "Next cell that this launch changed"},
    {{'/'}, GO_TO, "find", "Go to a cell"},
    {{PRESS_PAGE_UP}, PAGE_UP, NULL, "A page up, a page down"},
    {{PRESS_PAGE_DOWN}, PAGE_DOWN, NULL, NULL},
};

const View raw_view = {
    .algorithm = "",
    .about = "The values as they lie in the device's memory after this launch. A buffer of one "
             "row is wrapped: add a cell's two headings to get its index.",
    .keys = KEY_TABLE("Raw buffer", bindings),
    .create = create,
    .destroy = free,
    .draw = draw,
    .describe = describe,
    .act = act,
    .click = click,
};
