/* The panes beside the graph of tuned triangle counting. */
#include <math.h>
#include <stdlib.h>

#include "tui/algorithms/triangles/tuned/picture.h"
#include "tui/canvas/plot.h"
#include "tui/canvas/text.h"

/* The table of vertices, with their degrees, keys and ranks. */

static int name_width(const RankedScene *scene) {
    return (int)clamp(scene->view->map.name_length, 6, 10);
}

/* A column that its own launch has just written stands out. */
static void draw_column(const RankedScene *scene, Canvas *line, RankedPhase from,
                        const char *heading, const uint32_t *value) {
    int width = from == RANKED_CLASSIFY ? 5 : 7;
    Ink ink = !value ? COLOR_MUTED : scene->frame.phase == from ? COLOR_CHANGED : COLOR_TEXT;
    if (scene->frame.phase >= from)
        text_fit(canvas_cut_left(line, width), 0, 0, width, ALIGN_RIGHT, style_plain(ink),
                 value ? snippet_of("%u", *value).text : heading);
}

/* Without a place, the headings. */
static void draw_vertex_row(const RankedScene *scene, Canvas line, const uint32_t *place) {
    const TrianglesTunedData *data = &scene->frame.data;
    const RankedView *view = scene->view;
    uint32_t vertex = place ? ranked_vertex_at(&scene->frame, *place) : 0;
    uint32_t key = place ? order_key(data->order[*place]) : 0;
    bool selected = place && vertex == view->vertex;
    int width = name_width(scene);
    canvas_fill(line, ' ', style_plain(COLOR_TEXT));
    text_draw(canvas_cut_left(&line, 2), 0, 0, style_bold(COLOR_CURSOR), selected ? "▶" : "");
    text_fit(canvas_cut_left(&line, width), 0, 0, width, ALIGN_LEFT,
             selected ? style_bold(COLOR_CURSOR) : style_plain(place ? COLOR_TEXT : COLOR_MUTED),
             place ? map_name(&view->map, vertex, width).text : "vertex");
    draw_column(scene, &line, RANKED_RANK, "rank", place ? &data->rank[vertex] : NULL);
    draw_column(scene, &line, RANKED_CLASSIFY, "key", place ? &key : NULL);
    draw_column(scene, &line, RANKED_DEGREE, "degree", place ? &data->degree[vertex] : NULL);
    if (!place)
        return;
    double grown = scene->frame.phase == RANKED_DEGREE ? scene->progress : 1;
    plot_bar_right(canvas_inset(line, 1, 0),
                   grown * data->degree[vertex] / fmax(data->degree[view->busiest], 1),
                   triangles_heat(data->degree[vertex], data->degree[view->busiest]));
}

void ranked_draw_order(const RankedScene *scene, Canvas pane) {
    const RankedFrame *frame = &scene->frame;
    RankedWindow *window = &scene->view->window;
    Canvas canvas = canvas_inset(pane, 1, 1), headings = canvas_cut_top(&canvas, 1);
    int rows = (int)clamp(frame->data.n, 0, canvas.height);
    Snippet note = snippet_of("%d of %s", rows, text_count(frame->data.n).text);
    panes_frame(pane, frame->phase < RANKED_SORT_VERTICES ? "vertices" : "the busiest first",
                (uint32_t)rows < frame->data.n ? note.text : NULL);
    window->canvas = canvas;
    window->row = panes_scroll(window->row, canvas.height, frame->data.n, scene->place);
    draw_vertex_row(scene, headings, NULL);
    for (int row = 0; row < rows; row++) {
        uint32_t place = (uint32_t)window->row + row;
        int64_t was = (int64_t)ranked_vertex_at(frame, place) - window->row;
        int y = frame->phase == RANKED_SORT_VERTICES
                    ? (int)lround(lerp(clamp(was, -1, canvas.height), row, scene->progress))
                    : row;
        draw_vertex_row(scene, canvas_area(canvas, 0, y, canvas.width, 1), &place);
    }
}

/* The arcs as a matrix, with a row for each tail and a column for each head. */

enum { CELL = 2, NOTE = 6, MAX_PLOTTED = 1 << 18 };

typedef struct {
    double row, column;
} MatrixEntry;

/* While they are being oriented, arcs move from where their edges were. */
static MatrixEntry entry_of(const RankedScene *scene, uint32_t arc) {
    const TrianglesTunedData *data = &scene->frame.data;
    double moved = scene->frame.phase == RANKED_ORIENT ? scene->progress : 1;
    return (MatrixEntry){lerp(data->from[arc], tuned_tail(data, arc), moved),
                         lerp(data->to[arc], tuned_head(data, arc), moved)};
}

static bool spans_hold(TrianglesSpan span, uint32_t arc) {
    return arc >= span.begin && arc < span.end;
}

static Style entry_style(const RankedScene *scene, uint32_t arc) {
    const RankedFrame *frame = &scene->frame;
    const TrianglesPair *pair = &scene->pair;
    uint32_t head = tuned_head(&frame->data, arc);
    bool one = spans_hold(pair->one, arc), other = spans_hold(pair->other, arc);
    if (arc == scene->arc)
        return style_bold(COLOR_CURSOR);
    if (scene->found && (one || other) && ranked_holds(frame, one ? pair->head : pair->tail, head))
        return style_bold(COLOR_GOOD);
    if (one || other)
        return style_bold(one ? TAIL_INK : HEAD_INK);
    if (frame->phase == RANKED_ORIENT || frame->phase == RANKED_SORT_ARCS)
        return style_plain(frame->phase == RANKED_ORIENT || arc < scene->progress * frame->data.m
                               ? COLOR_CHANGED
                               : COLOR_MUTED);
    return style_plain(frame->phase >= RANKED_PLAN && head == pair->head ? COLOR_TEXT
                                                                         : COLOR_MUTED);
}

/* What this launch wrote about a rank. */
static Snippet row_note(const RankedScene *scene, uint32_t rank) {
    const RankedFrame *frame = &scene->frame;
    const TrianglesTunedData *data = &frame->data;
    if (frame->phase < RANKED_LISTS)
        return snippet_of("%s", "");
    if (frame->phase == RANKED_LISTS)
        return span_length(data->lists[rank]) ? snippet_of("%u", data->lists[rank].begin)
                                              : snippet_of("·");
    uint64_t number = frame->phase == RANKED_PACK  ? ranked_words_below(frame, rank, data->hubs)
                      : frame->phase > RANKED_PACK ? data->middle_triangles[rank]
                      : ranked_is_hub(frame, rank) ? arcs_into(data, rank)
                                                   : 0;
    return snippet_of("%s", number ? text_quantity((double)number).text : "·");
}

static void draw_headings(const RankedScene *scene, Canvas line, Canvas note) {
    static const char *const notes[RANKED_TOTAL + 1] = {
        [RANKED_LISTS] = "first", [RANKED_PLAN] = "in",     [RANKED_PACK] = "words",
        [RANKED_HUBS] = "found",  [RANKED_MERGE] = "found", [RANKED_TOTAL] = "found"};
    int64_t first = scene->view->window.column;
    for (int x = 0, vacant = 0; x < line.width; x += CELL) {
        int64_t rank = first + x / CELL;
        if (x >= vacant && rank % (rank < 10 ? 1 : 4) == 0)
            vacant = 1 + text_print(line, x, 0,
                                    style_plain(rank == scene->pair.head ? HEAD_INK : COLOR_MUTED),
                                    "%u", (uint32_t)rank);
    }
    if (notes[scene->frame.phase])
        text_fit(note, 0, 0, NOTE, ALIGN_RIGHT, style_plain(COLOR_MUTED),
                 notes[scene->frame.phase]);
}

static void draw_empty_row(const RankedScene *scene, Canvas line, uint32_t rank) {
    const RankedFrame *frame = &scene->frame;
    bool listed = frame->phase >= RANKED_LISTS && panes_tinted(line);
    Ink back = !listed                    ? COLOR_KEEP
               : rank == scene->pair.tail ? COLOR_ACTIVE_TINT
               : rank == scene->pair.head ? COLOR_PIVOT_TINT
                                          : COLOR_KEEP;
    for (int x = 0; x < line.width; x += CELL) {
        int64_t column = scene->view->window.column + x / CELL;
        bool last = frame->phase >= RANKED_PACK && ranked_is_hub(frame, column) &&
                    (column + 1) % TRIANGLES_WORD_RANKS == 0;
        if (frame->data.ranked ? column < rank : column > rank)
            text_draw(line, x, 0, style_on(COLOR_BORDER, back), last ? "·│" : "· ");
    }
}

static void draw_row(const RankedScene *scene, Canvas label, Canvas note, uint32_t rank) {
    const RankedFrame *frame = &scene->frame;
    bool tail = frame->data.m && rank == scene->pair.tail;
    bool head = frame->data.m && rank == scene->pair.head;
    Snippet name = map_name(&scene->view->map, tuned_vertex(&frame->data, rank), label.width - 1);
    text_fit(label, 0, 0, label.width - 1, ALIGN_RIGHT,
             tail || head ? style_bold(tail ? TAIL_INK : HEAD_INK) : style_plain(COLOR_TEXT),
             name.text);
    text_fit(note, 0, 0, NOTE, ALIGN_RIGHT,
             style_plain(frame->phase >= RANKED_HUBS ? COLOR_GOOD : COLOR_CHANGED),
             row_note(scene, rank).text);
}

static void draw_entries(const RankedScene *scene, Canvas cells) {
    const RankedFrame *frame = &scene->frame;
    const RankedWindow *window = &scene->view->window;
    for (uint32_t arc = 0; arc < frame->data.m; arc++) {
        MatrixEntry entry = entry_of(scene, arc);
        int x = (int)clamp(lround((entry.column - (double)window->column) * CELL), -1, cells.width);
        int y = (int)clamp(lround(entry.row - (double)window->row), -1, cells.height);
        if (!canvas_cell(cells, x, y))
            continue;
        bool lost = frame->phase >= RANKED_LISTS &&
                    !ranked_holds(frame, (uint32_t)entry.row, (uint32_t)entry.column);
        canvas_put(cells, x, y,
                   lost                ? U'×'
                   : arc == scene->arc ? U'◆'
                                       : U'■',
                   lost ? style_bold(COLOR_BAD) : entry_style(scene, arc));
    }
}

static Canvas row_of(Canvas canvas, int y) {
    return canvas_area(canvas, 0, y, canvas.width, 1);
}

static void draw_cells(const RankedScene *scene, Canvas canvas) {
    RankedWindow *window = &scene->view->window;
    const GraphMap *map = &scene->view->map;
    int64_t n = scene->frame.data.n;
    int label = 1 + (map->numbered ? map->name_length : min(map->name_length, 8));
    canvas = canvas_centered(canvas, (int)clamp(label + CELL * n + NOTE + 1, 0, canvas.width),
                             (int)clamp(n + 1, 0, canvas.height));
    Canvas labels = canvas_cut_left(&canvas, label);
    Canvas notes = canvas_area(canvas_cut_right(&canvas, NOTE + 1), 1, 0, NOTE, canvas.height);
    canvas.width -= canvas.width % CELL;
    Canvas headings = canvas_cut_top(&canvas, 1);
    *window =
        (RankedWindow){canvas, panes_scroll(window->row, canvas.height, n, scene->pair.tail),
                       panes_scroll(window->column, canvas.width / CELL, n, scene->pair.head), 0};
    draw_headings(scene, headings, notes);
    for (int y = 0; y < canvas.height; y++) {
        draw_empty_row(scene, row_of(canvas, y), window->row + y);
        draw_row(scene, row_of(labels, y + 1), row_of(notes, y + 1), window->row + y);
    }
    draw_entries(scene, canvas);
}

static void draw_heat(const RankedScene *scene, Canvas canvas) {
    const TrianglesTunedData *data = &scene->frame.data;
    int rows = plot_pixel_rows(canvas), wide = DOT_COLUMNS / rows;
    int side = (int)clamp(data->n, 0, min(canvas.width / wide, canvas.height * rows));
    uint32_t *counts = side ? calloc((size_t)side * side, sizeof *counts) : NULL, highest = 1;
    if (!counts)
        return;
    canvas = canvas_centered(canvas, side * wide, (side + rows - 1) / rows);
    scene->view->window = (RankedWindow){.canvas = canvas, .pixels = side};
    double scale = (double)side / data->n;
    for (uint32_t arc = 0; arc < data->m; arc += 1 + data->m / MAX_PLOTTED) {
        MatrixEntry entry = entry_of(scene, arc);
        uint32_t count = ++counts[(int)(entry.row * scale) * side + (int)(entry.column * scale)];
        highest = count > highest ? count : highest;
    }
    int cursor = (int)(scene->pair.tail * scale) * side + (int)(scene->pair.head * scale);
    for (int pixel = 0; pixel < side * side * wide; pixel++) {
        uint32_t count = counts[pixel / wide];
        Ink ink = color_ramp(0.15 + 0.85 * log1p(count) / log1p(highest));
        if (count || pixel / wide == cursor)
            plot_pixel(canvas, pixel % (side * wide), pixel / (side * wide),
                       pixel / wide == cursor ? COLOR_CURSOR : ink);
    }
    free(counts);
}

void ranked_draw_matrix(const RankedScene *scene, Canvas pane) {
    const RankedFrame *frame = &scene->frame;
    const char *title = !frame->data.ranked           ? "edges, as they came"
                        : frame->phase < RANKED_LISTS ? "arcs, by rank"
                        : frame->phase < RANKED_PACK  ? "lists, by rank"
                                                      : "rows of bits, by rank";
    Snippet n = text_count(frame->data.n);
    Snippet note = scene->view->cells ? snippet_of("%s × %s", n.text, n.text)
                                      : snippet_of("%s rows · bright is full", n.text);
    Canvas canvas = panes_frame(pane, title, note.text);
    if (scene->view->cells)
        draw_cells(scene, canvas_inset(canvas, 1, 0));
    else
        draw_heat(scene, canvas);
}

bool ranked_locate(const RankedScene *scene, int x, int y, int64_t *row, int64_t *column) {
    const RankedWindow *window = &scene->view->window;
    int64_t n = scene->frame.data.n;
    if (!canvas_locate(window->canvas, &x, &y))
        return false;
    *row = window->pixels ? y * n / window->canvas.height : window->row + y;
    *column = window->pixels ? x * n / window->canvas.width : window->column + x / CELL;
    return true;
}

/* The selected arc's work: its tail's words against its head's row of bits, or two lists. */

enum { LABEL = 6, WORD = TRIANGLES_WORD_RANKS + 1 };

static Snippet short_name(const RankedScene *scene, uint32_t rank) {
    return map_name(&scene->view->map, tuned_vertex(&scene->frame.data, rank), LABEL);
}

static void draw_label(Canvas labels, int y, Ink ink, const char *text) {
    text_fit(labels, 0, y, labels.width - 1, ALIGN_RIGHT, style_plain(ink),
             snippet_of("%s:", text).text);
}

static void draw_bits(Canvas canvas, int y, uint16_t bits, const char *mark, Ink ink) {
    for (int x = 0; x < TRIANGLES_WORD_RANKS; x++)
        text_draw(canvas, x, y, bits >> x & 1 ? style_bold(ink) : style_plain(COLOR_BORDER),
                  bits >> x & 1 ? mark : "·");
}

static void draw_word(const RankedScene *scene, Canvas canvas, uint32_t word) {
    uint32_t first = word_group(word) * TRIANGLES_WORD_RANKS;
    uint16_t row = ranked_marks(&scene->frame, scene->pair.head, word_group(word));
    text_print(canvas, 0, 0, style_plain(COLOR_MUTED), "%u–%u", first,
               first + TRIANGLES_WORD_RANKS - 1);
    draw_bits(canvas, 1, (uint16_t)word, "■", TAIL_INK);
    if (scene->frame.phase == RANKED_PACK) {
        text_print(canvas, 0, 2, style_plain(COLOR_CHANGED), "%04x %04x", word_group(word),
                   word & 0xffff);
        return;
    }
    draw_bits(canvas, 2, row, "■", HEAD_INK);
    if (scene->frame.phase > RANKED_HUBS || scene->progress > 0.5)
        draw_bits(canvas, 3, word & row, triangles_mark(scene->view->ascii), COLOR_GOOD);
}

static void draw_words(const RankedScene *scene, Canvas labels, Canvas canvas) {
    const uint32_t *list = ranked_words(&scene->frame, scene->pair.tail);
    uint32_t count = ranked_word_count(scene);
    bool packing = scene->frame.phase == RANKED_PACK;
    draw_label(labels, 0, COLOR_MUTED, "ranks");
    draw_label(labels, 1, TAIL_INK, short_name(scene, scene->pair.tail).text);
    draw_label(labels, 2, packing ? COLOR_MUTED : HEAD_INK,
               packing ? "word" : short_name(scene, scene->pair.head).text);
    if (!packing)
        draw_label(labels, 3, COLOR_MUTED, "AND");
    if (!count)
        text_draw(canvas, 0, 1, style_plain(COLOR_MUTED), "nothing before its first");
    for (uint32_t i = scene->view->word; i < count && canvas.width >= TRIANGLES_WORD_RANKS; i++)
        draw_word(scene, canvas_cut_left(&canvas, WORD), list[i]);
}

static Snippet entry_name(const RankedScene *scene, uint32_t rank) {
    return scene->frame.data.ranked ? snippet_of("#%u", rank) : ranked_name(scene, rank);
}

/* The ranks of a list's part; those that the list of `other` holds too are green once counted. */
static void draw_list(const RankedScene *scene, Canvas line, TrianglesSpan part, uint32_t other,
                      Ink ink) {
    int x = 0;
    if (part.begin >= part.end)
        text_draw(line, 0, 0, style_plain(COLOR_MUTED), "none");
    for (uint32_t arc = part.begin; arc < part.end && x < line.width; arc++) {
        uint32_t head = tuned_head(&scene->frame.data, arc);
        bool both = scene->found && ranked_holds(&scene->frame, other, head);
        Snippet entry = snippet_of("%s%s", entry_name(scene, head).text,
                                   both ? triangles_mark(scene->view->ascii) : "");
        const char *text = entry.text;
        if (x + text_width(line, text) + 2 * (arc + 1 < part.end) > line.width) {
            text_draw(line, x, 0, style_plain(COLOR_MUTED), "…");
            return;
        }
        x = 1 + text_draw(line, x, 0, both ? style_bold(COLOR_GOOD) : style_plain(ink), text);
    }
}

static void draw_lists(const RankedScene *scene, Canvas labels, Canvas canvas) {
    const TrianglesPair *pair = &scene->pair;
    bool ranked = scene->frame.data.ranked;
    text_fit(canvas, 0, 0, canvas.width, ALIGN_LEFT, style_plain(COLOR_MUTED),
             snippet_of(ranked ? "ranks below %s" : "vertices after %s",
                        entry_name(scene, pair->head).text)
                 .text);
    draw_label(labels, 1, TAIL_INK, short_name(scene, pair->tail).text);
    draw_list(scene, canvas_area(canvas, 0, 1, canvas.width, 1), pair->one, pair->head, TAIL_INK);
    draw_label(labels, 2, HEAD_INK, short_name(scene, pair->head).text);
    draw_list(scene, canvas_area(canvas, 0, 2, canvas.width, 1), pair->other, pair->tail, HEAD_INK);
}

static Snippet title(const RankedScene *scene) {
    Snippet tail = ranked_name(scene, scene->pair.tail),
            head = ranked_name(scene, scene->pair.head);
    if (!ranked_as_words(scene))
        return snippet_of("third corners for %s→%s", tail.text, head.text);
    if (scene->frame.phase == RANKED_PACK)
        return snippet_of("%s's list, packed", tail.text);
    return snippet_of("%s's words AND %s's row", tail.text, head.text);
}

void ranked_draw_trial(const RankedScene *scene, Canvas pane) {
    RankedView *view = scene->view;
    const GraphMap *map = &view->map;
    int label = 2 + (map->numbered ? max(map->name_length, LABEL) : LABEL);
    uint32_t count = ranked_as_words(scene) ? ranked_word_count(scene) : 0;
    view->words_shown = max((pane.width - 1 - label) / WORD, 1);
    Snippet note = snippet_of("W: words %u–%d of %u", view->word + 1,
                              min((int)view->word + view->words_shown, (int)count), count);
    Canvas canvas = panes_frame(pane, title(scene).text,
                                count > (uint32_t)view->words_shown ? note.text : NULL);
    Canvas labels = canvas_cut_left(&canvas, label);
    (ranked_as_words(scene) ? draw_words : draw_lists)(scene, labels, canvas);
}
