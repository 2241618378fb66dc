/* The pane that shows the engine at work. */
#include <sys/param.h>

#include "boards/notation.h"
#include "engine/othello/search/level.h"
#include "tui/algorithms/search/pane.h"
#include "tui/canvas/text.h"
#include "tui/screens/play/panes.h"
#include "tui/screens/play/wording.h"

static void draw_line(Canvas *canvas, Style style, const char *text) {
    Canvas row = canvas_cut_top(canvas, 1);
    text_fit(row, 0, 0, row.width, ALIGN_LEFT, style, text);
}

static Snippet reach_text(const SearchResult *result, const Position *position) {
    if (result->full_depth >= result->depth)
        return snippet_of("every line %d deep", result->depth);
    if (result->depth >= position_empties(position))
        return snippet_of("every line %d deep, some to the end", result->full_depth);
    return snippet_of("every line %d deep, some up to %d", result->full_depth, result->depth);
}

/* `discreet` leaves out the replies that the search expects. */
static void draw_figures(Canvas *canvas, const SearchResult *result, const Position *position,
                         bool discreet) {
    Words verdict = {""}, work = {""}, line = {"line"};
    SAY(verdict.text, "%s %+d · %s", notation_color(position->mover), result->score,
        result->proof  ? "proved"
        : result->book ? "from the book"
                       : "estimate");
    SAY(work.text, "%s nodes", text_quantity((double)result->nodes).text);
    if (result->seconds > 0)
        SAY(work.text, " · %s · %s/s", text_duration(result->seconds).text,
            text_quantity((double)result->nodes / result->seconds).text);
    for (int i = 0; i < result->line_length && !(discreet && i); i++)
        SAY(line.text, " %s", notation_move(result->line[i]).text);
    if (discreet && result->line_length > 1)
        SAY(line.text, " … (T shows the rest)");
    draw_line(canvas, style_bold(result->proof ? COLOR_GOOD : COLOR_BRIGHT),
              result->depth ? verdict.text : "Searching…");
    if (!result->book && !result->proof)
        draw_line(canvas, style_plain(COLOR_MUTED), reach_text(result, position).text);
    if (!result->nodes)
        return;
    draw_line(canvas, style_plain(COLOR_MUTED), work.text);
    draw_line(canvas, style_plain(COLOR_TEXT), line.text);
}

static void draw_score(Canvas row, const MoveScore *move, const SearchResult *result) {
    enum { FIGURES = 21, BAR_DISCS = 24 };
    bool bounded = move->lower != move->upper, chosen = move->move == result->move;
    Ink ink = move->proof && !bounded ? COLOR_GOOD : COLOR_TEXT;
    text_draw(row, 0, 0, chosen ? style_bold(COLOR_BRIGHT) : style_plain(COLOR_TEXT),
              notation_move(move->move).text);
    if (move->depth == 0)
        return;
    Words score = {""};
    if (bounded && chosen)
        SAY(score.text, "≥%+d", move->lower);
    else
        SAY(score.text, "%s%+d", bounded ? "≤" : "", move->upper);
    text_fit(row, 3, 0, 6, ALIGN_RIGHT, style_plain(ink), score.text);
    if (move->proof)
        text_draw(row, 10, 0, style_plain(ink), "proved");
    else if (result->book)
        text_draw(row, 10, 0, style_plain(COLOR_MUTED), "book");
    else
        text_print(row, 10, 0, style_plain(COLOR_MUTED), "depth %s",
                   search_depth_text(result->full_depth, move->depth).text);
    if (!bounded)
        pane_draw_bar(canvas_area(row, FIGURES, 0, row.width - FIGURES, 1),
                      1 - (double)(result->moves[0].score - move->score) / BAR_DISCS,
                      chosen ? COLOR_ACCENT : COLOR_BORDER);
}

static void draw_introduction(Canvas canvas, const GameController *controller) {
    Words words = {""};
    if (!controller->match.human[BLACK] || !controller->match.human[WHITE])
        SAY(words.text, "%s: %s.\n\n", level_name(controller->match.level),
            level_description(controller->match.level));
    SAY(words.text, "The engine's thinking will show here. t asks it for a hint, and s for a "
                    "score on every move.");
    text_wrap(canvas, style_plain(COLOR_MUTED), words.text);
}

/* Whether the last search was of the position shown, or of one just before it. */
static bool has_search(const GameController *controller) {
    for (int ply = MAX(controller->match.ply - 3, 0); ply <= controller->match.ply; ply++) {
        Position position = game_position_at(match_game(&controller->match), ply);
        if (position_equal(&position, &controller->report.job.position))
            return true;
    }
    return false;
}

/* A search that ran out of time leaves a tree in mid-pass, whose scores are not the ones given. */
static bool was_cut_short(const EngineReport *report) {
    for (int row = 0; report->searched && row < report->tree.summary.rows; row++)
        if (report->tree.top[row].state == BRANCH_SEARCHING)
            return true;
    return false;
}

static void draw_tree(Canvas canvas, const EngineReport *report, bool discreet) {
    SearchTree tree = report->tree;
    for (int row = 1; discreet && row < tree.summary.rows; row++)
        tree.top[row].count = 0;
    search_pane_draw(canvas, &tree, report->job.position.width * report->job.position.height);
}

void pane_engine(Canvas canvas, const GameController *controller, ClickTargets *targets) {
    const EngineReport *report = &controller->report;
    bool known = controller_advice(controller) == &controller->known;
    canvas_cut_left(&canvas, 1);
    if (!known && (controller->reviewing || !has_search(controller))) {
        draw_introduction(canvas, controller);
        return;
    }
    const SearchResult *result = known ? &controller->known : &report->result;
    bool discreet = report->job.kind == JOB_MOVE && !controller->candid &&
                    match_person(&controller->match) != NOBODY;
    draw_figures(&canvas, result, known ? &controller->shown : &report->job.position, discreet);
    /* The tree lists the moves too, so it takes their place where there is no room for both. */
    int count = result->move_count;
    bool has_tree = !known && report->has_tree && !was_cut_short(report);
    bool both = canvas.height >= count + 2 + SEARCH_PANE_HEIGHT;
    bool scores = !has_tree || report->job.kind == JOB_SCORES;
    canvas_cut_top(&canvas, canvas.height > (scores ? count : SEARCH_PANE_HEIGHT));
    for (int i = 0; i < count && scores; i++) {
        Canvas row = canvas_cut_top(&canvas, 1);
        draw_score(row, &result->moves[i], result);
        if (controller_advice(controller))
            targets_add(targets, row, TARGET_MOVE, result->moves[i].move);
    }
    canvas_cut_top(&canvas, scores);
    if (has_tree && (both || !scores))
        draw_tree(canvas, report, discreet);
}
