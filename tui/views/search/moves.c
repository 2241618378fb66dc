/* Draws the list of moves. */
#include "tui/views/search/moves.h"

#include <math.h>
#include <string.h>

#include "tui/canvas/text.h"
#include "tui/views/panes.h"

enum { SCORE_WIDTH = 8, COUNT_WIDTH = 7, LEAST_SCALE = 9, LINEAR_DISCS = 4 };

/* Widths, each with the gap before it. Those that there is no room for are 0. */
typedef struct {
    int name, scale, leaves, nodes, replies, verdict;
} Columns;

static bool on_the_way(const SearchTree *tree, int row, int cursor) {
    while (cursor > row)
        cursor = (int)tree->top[cursor].parent;
    return cursor == row;
}

/* How many siblings its player would choose before `row`. */
static int rank_of(const SearchTree *tree, int row) {
    const SearchBranch *parent = tree->top + tree->top[row].parent;
    int rank = 0;
    for (int other = (int)parent->first; other < parent->first + parent->count; other++)
        rank += branch_preferred(tree, other, row);
    return rank;
}

/* Lists the best `shown[row]` children of a row, each with its own. */
static void list_children(const SearchPicture *picture, const uint8_t *shown, int row,
                          MoveLines *lines) {
    const SearchBranch *branch = picture->tree->top + row;
    int order[UINT8_MAX] = {0};
    for (int i = 0; i < branch->count && shown[row]; i++) {
        int child = (int)branch->first + i, rank = rank_of(picture->tree, child);
        order[picture->cursor ? i : rank] = rank < shown[row] ? child : 0;
    }
    for (int i = 0; i < branch->count; i++)
        if (order[i] && lines->count < MOVES_MOST_LINES) {
            lines->rows[lines->count++] = order[i];
            list_children(picture, shown, order[i], lines);
        }
}

/* All on the way to the cursor is open. Spare rows go to the replies of the cursor's move, or
 * without a cursor, to the best reply of each of the best moves and then to their second best. */
static void choose_lines(const SearchPicture *picture, int height, MoveLines *lines) {
    const SearchBranch *top = picture->tree->top;
    uint8_t shown[SEARCH_TOP_NODES] = {(uint8_t)top->count};
    int spare = height - (int)top->count;
    for (int64_t row = top[picture->cursor].parent; row > 0; row = top[row].parent)
        spare -= shown[row] = (uint8_t)top[row].count;
    if (picture->cursor)
        shown[picture->cursor] = (uint8_t)within(spare, 0, top[picture->cursor].count);
    for (int turn = 0; !picture->cursor && turn < height * top->count && spare > 0; turn++)
        for (int row = 1; row <= top->count; row++)
            if (shown[row] < top[row].count && rank_of(picture->tree, row) == turn % top->count)
                shown[row]++, spare--;
    lines->count = 0;
    list_children(picture, shown, 0, lines);
}

static Columns choose_columns(const SearchPicture *picture, int width) {
    const SearchBranch *root = picture->tree->top;
    bool deep = picture->tree->summary.phase != SEARCH_PHASE_THREADS;
    Columns columns = {.name = 6 + deep + (picture->cursor > 0), .verdict = 8};
    *(deep ? &columns.leaves : &columns.nodes) = COUNT_WIDTH;
    if (width >= 48 && deep)
        columns.replies = width >= 90 ? 15 : 10;
    if (width >= (deep ? 66 : 48))
        columns.verdict = 19;
    if (width >= 88)
        columns.nodes = COUNT_WIDTH + 12;
    columns.scale = width - columns.name - SCORE_WIDTH - columns.leaves - columns.nodes -
                    columns.replies - columns.verdict;
    if (columns.scale < LEAST_SCALE)
        columns.scale += columns.leaves + columns.nodes, columns.leaves = columns.nodes = 0;
    if (columns.scale < LEAST_SCALE || !root->count)
        columns.scale = 0;
    return columns;
}

/* The scale never moves, so it gives the small scores, where games are decided, most of the room.
 */
static int scale_column(Canvas scale, double score, int area) {
    double place = asinh(score / LINEAR_DISCS) / asinh((double)area / LINEAR_DISCS);
    int half = (scale.width - 1) / 2;
    return half + (int)lround(fmin(fmax(place, -1), 1) * half);
}

static void draw_ticks(Canvas scale, int area) {
    Style quiet = style_plain(COLOR_MUTED);
    const int scores[] = {0, -area, area, -8, 8, -24, 24, -2, 2};
    for (size_t i = 0; i < sizeof scores / sizeof *scores; i++) {
        Phrase label = branch_signed(scores[i]);
        int width = (int)strlen(label.text);
        int x =
            (int)within(scale_column(scale, scores[i], area) - width / 2, 0, scale.width - width);
        bool free = scores[i] >= -area && scores[i] <= area;
        for (int at = x - 1; at <= x + width; at++)
            free &= !canvas_cell(scale, at, 0) || canvas_cell(scale, at, 0)->glyph == ' ';
        if (free)
            text_draw(scale, x, 0, quiet, label.text);
    }
}

static void draw_bounds(Canvas scale, const SearchPicture *picture, int row) {
    const SearchTree *tree = picture->tree;
    const SearchBranch *now = tree->top + row, *was = branch_in(picture->before, tree, row);
    int area = picture->area;
    was = was ? was : now;
    double lower = between(was->lower, now->lower, picture->progress);
    double upper = between(was->upper, now->upper, picture->progress);
    int left = scale_column(scale, lower, area), right = scale_column(scale, upper, area);
    Ink ink = branch_look((BranchState)now->state).ink;
    bool blank = lower <= -area && upper >= area;
    bool live = now->state == BRANCH_SEARCHING || (!blank && now->state != BRANCH_CUT);
    Style style = style_plain(live ? ink : panes_faded(scale, ink, 0.45));
    int64_t mark = tree->summary.question;
    if (mark == SEARCH_NO_QUESTION && tree->summary.best)
        mark = tree->top->lower;
    if (mark != SEARCH_NO_QUESTION)
        canvas_put(scale, scale_column(scale, mark, area), 0, U'┊', style_plain(COLOR_MUTED));
    if (now->state == BRANCH_MIRROR)
        return;
    canvas_fill(canvas_area(scale, left, 0, right - left + 1, 1), blank ? U'─' : U'━', style);
    if (lower < upper)
        canvas_put(scale,
                   scale_column(scale, between(was->guess, now->guess, picture->progress), area), 0,
                   U'•', style);
    if (lower > -area)
        canvas_put(scale, left, 0, U'┣',
                   now->lower > was->lower ? style_bold(COLOR_CHANGED) : style);
    if (upper < area)
        canvas_put(scale, right, 0, U'┫',
                   now->upper < was->upper ? style_bold(COLOR_CHANGED) : style);
    if (lower >= upper)
        canvas_put(scale, left, 0, U'◆', style_bold(ink));
}

static Phrase verdict_of(const SearchTree *tree, int row, bool brief) {
    const SearchBranch *branch = tree->top + row;
    Phrase cause = branch_name(tree, (int)branch->because);
    int refutation = branch_refutation(tree, row);
    switch ((BranchState)branch->state) {
    case BRANCH_EXACT:
        if (row != tree->summary.best)
            return words(branch->parent && !brief ? "best reply" : "exact");
        return words(brief || tree->top->state == BRANCH_EXACT ? "best" : "best so far");
    case BRANCH_WEAK:
        if (!branch->because)
            return words(brief ? "no" : "fails the question");
        if (refutation && !brief)
            return words("refuted by %s", branch_name(tree, refutation).text);
        return brief ? words("beaten") : words("no better than %s", cause.text);
    case BRANCH_STRONG:
        if (!branch->parent)
            return words(brief ? "yes" : "answers yes");
        return brief ? words("refutes")
                     : words("refutes %s", branch_name(tree, (int)branch->parent).text);
    case BRANCH_CUT:
        return brief ? words("cut") : words("cut by %s", cause.text);
    case BRANCH_MIRROR:
        return words(brief ? "as %s" : "mirrors %s", cause.text);
    case BRANCH_SEARCHING:
        return words(brief ? "working" : "searching");
    default:
        return words("waiting");
    }
}

static void draw_name(Canvas field, const SearchPicture *picture, int row) {
    const SearchBranch *branch = picture->tree->top + row;
    int ply = branch_path(picture->tree, row).length - 1;
    for (int x = 0; x < ply; x++)
        canvas_put(field, x, 0, U'│', style_plain(COLOR_BORDER));
    branch_draw_mark(field, ply, 0, branch, false);
    Style style = on_the_way(picture->tree, row, picture->cursor) || !ply ? style_bold(COLOR_BRIGHT)
                                                                          : style_plain(COLOR_TEXT);
    text_draw(field, ply + 2, 0, row == picture->cursor ? style_marked(COLOR_CURSOR) : style,
              branch_name(picture->tree, row).text);
}

/* The most telling first, if they do not all fit. */
static void draw_replies(Canvas field, const SearchTree *tree, const SearchBranch *branch) {
    bool crowded = branch->count > field.width;
    for (int i = 0; i < branch->count; i++) {
        int child = (int)branch->first + i;
        branch_draw_mark(field, crowded ? rank_of(tree, child) : i, 0, tree->top + child, false);
    }
    if (crowded)
        canvas_put(field, field.width - 1, 0, U'…', style_plain(COLOR_MUTED));
}

static Canvas next_field(Canvas *line, int width) {
    Canvas field = canvas_cut_left(line, width);
    canvas_cut_left(&field, 1);
    return field;
}

static void write_field(Canvas *line, int width, Align align, Ink ink, const char *text) {
    Canvas field = next_field(line, width);
    text_fit(field, 0, 0, field.width, align, style_plain(ink), text);
}

static Phrase nodes_of(const SearchTree *tree, const SearchBranch *branch, int width) {
    Label nodes = text_quantity((double)branch->nodes);
    if (!branch->minimax)
        return words("%s", "");
    if (width <= COUNT_WIDTH)
        return words("%s", nodes.text);
    return words("%s of %7s", nodes.text,
                 words("%s%s", tree->summary.minimax_counted ? "" : "≈",
                       text_quantity((double)branch->minimax).text)
                     .text);
}

static void draw_line(Canvas line, const SearchPicture *picture, Columns columns, int row) {
    const SearchTree *tree = picture->tree;
    const SearchBranch *branch = tree->top + row;
    Ink ink = branch_look((BranchState)branch->state).ink;
    if (row == picture->cursor && panes_tinted(line))
        canvas_tint(line, COLOR_SURFACE);
    draw_name(canvas_cut_left(&line, columns.name), picture, row);
    draw_bounds(canvas_cut_left(&line, columns.scale), picture, row);
    write_field(&line, SCORE_WIDTH, ALIGN_RIGHT, ink, branch_score(branch, picture->area).text);
    bool counted = branch->all_leaves && (picture->cursor || !branch->parent);
    write_field(&line, columns.leaves, ALIGN_RIGHT, branch->leaves ? COLOR_CHANGED : COLOR_MUTED,
                counted ? text_quantity((double)branch->all_leaves).text : "");
    write_field(&line, columns.nodes, ALIGN_RIGHT, COLOR_MUTED,
                nodes_of(tree, branch, columns.nodes).text);
    draw_replies(next_field(&line, columns.replies), tree, branch);
    write_field(&line, columns.verdict, ALIGN_LEFT, ink,
                verdict_of(tree, row, columns.verdict < 19).text);
}

static void draw_header(Canvas line, const SearchPicture *picture, Columns columns) {
    text_draw(canvas_cut_left(&line, columns.name), 0, 0, style_plain(COLOR_MUTED), "move");
    draw_ticks(canvas_cut_left(&line, columns.scale), picture->area);
    write_field(&line, SCORE_WIDTH, ALIGN_RIGHT, COLOR_MUTED, "score");
    write_field(&line, columns.leaves, ALIGN_RIGHT, COLOR_MUTED, "leaves");
    write_field(&line, columns.nodes, ALIGN_RIGHT, COLOR_MUTED,
                columns.nodes > COUNT_WIDTH ? "seen of minimax" : "seen");
    write_field(&line, columns.replies, ALIGN_LEFT, COLOR_MUTED, "replies");
}

void moves_draw(Canvas canvas, const SearchPicture *picture, MoveLines *lines) {
    Columns columns = choose_columns(picture, canvas.width);
    if (!picture->tree->top->count) {
        text_wrap(canvas, style_plain(COLOR_MUTED), "There is no move to search.");
        *lines = (MoveLines){0};
        return;
    }
    draw_header(canvas_cut_top(&canvas, canvas.height > 2), picture, columns);
    choose_lines(picture, canvas.height, lines);
    Canvas footer = canvas_cut_bottom(&canvas, lines->count > canvas.height && canvas.height > 2);
    int at = 0;
    for (int i = 0; i < lines->count; i++)
        at = lines->rows[i] == picture->cursor ? i : at;
    lines->canvas = canvas;
    lines->start = (int)panes_scroll(lines->start, canvas.height, lines->count, at);
    int end = least(lines->start + canvas.height, lines->count);
    for (int i = lines->start; i < end; i++)
        draw_line(canvas_cut_top(&canvas, 1), picture, columns, lines->rows[i]);
    Style quiet = style_plain(COLOR_MUTED);
    int x = lines->start ? text_print(footer, 0, 0, quiet, "↑ %d more  ", lines->start) : 0;
    if (end < lines->count)
        text_print(footer, x, 0, quiet, "↓ %d more", lines->count - end);
}

int moves_row_at(const MoveLines *lines, int x, int y) {
    bool hit = canvas_locate(lines->canvas, &x, &y) && lines->start + y < lines->count;
    return hit ? lines->rows[lines->start + y] : 0;
}
