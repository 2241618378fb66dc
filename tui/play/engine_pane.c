/* The pane that shows the engine at work. */
#include "boards/notation.h"
#include "engine/search/level.h"

#include "tui/canvas/text.h"
#include "tui/play/panes.h"
#include "tui/play/words.h"

static void draw_line(Canvas *canvas, Style style, const char *text) {
    Canvas row = canvas_cut_top(canvas, 1);
    text_fit(row, 0, 0, row.width, ALIGN_LEFT, style, text);
}

static void draw_figures(Canvas *canvas, const Thought *thought) {
    const SearchResult *result = &thought->result;
    Words verdict = {""}, work = {""}, line = {"line"};
    words_add(&verdict, "%s %+d · depth %d", notation_color(thought->task.position.mover),
              result->score, result->depth);
    if (result->proof)
        words_add(&verdict, " · proved");
    else if (result->confidence < 100 && result->depth >= position_empties(&thought->task.position))
        words_add(&verdict, " · %d%% sure", result->confidence);
    else
        words_add(&verdict, " · estimate");
    words_add(&work, "%s nodes", text_quantity((double)result->nodes).text);
    if (result->seconds > 0)
        words_add(&work, " · %s · %s/s", text_duration(result->seconds).text,
                  text_quantity((double)result->nodes / result->seconds).text);
    for (int i = 0; i < result->line_length; i++)
        words_add(&line, " %s", notation_move(result->line[i]).text);
    draw_line(canvas, style_bold(result->proof ? COLOR_GOOD : COLOR_BRIGHT),
              result->depth ? verdict.text : "Searching…");
    draw_line(canvas, style_plain(COLOR_MUTED), work.text);
    draw_line(canvas, style_plain(COLOR_TEXT), line.text);
}

static void draw_score(Canvas row, const MoveScore *move, const MoveScore *best) {
    enum { FIGURES = 19, BAR_DISCS = 24 };
    bool bounded = move->lower != move->upper;
    Ink ink = move->proof && !bounded ? COLOR_GOOD : COLOR_TEXT;
    text_draw(row, 0, 0, move == best ? style_bold(COLOR_BRIGHT) : style_plain(COLOR_TEXT),
              notation_move(move->move).text);
    if (move->depth == 0)
        return;
    Words score = {""};
    words_add(&score, "%s%+d", bounded ? "≤" : "", bounded ? move->upper : move->score);
    text_fit(row, 3, 0, 6, ALIGN_RIGHT, style_plain(ink), score.text);
    if (move->proof)
        text_draw(row, 10, 0, style_plain(ink), "proved");
    else
        text_print(row, 10, 0, style_plain(COLOR_MUTED), "depth %d", move->depth);
    if (!bounded)
        pane_draw_bar(canvas_area(row, FIGURES, 0, row.width - FIGURES, 1),
                      1 - (double)(best->score - move->score) / BAR_DISCS,
                      move == best ? COLOR_ACCENT : COLOR_BORDER);
}

static void draw_introduction(Canvas canvas, const Table *table) {
    Words words = {""};
    if (!table->match.human[BLACK] || !table->match.human[WHITE])
        words_add(&words, "%s: %s\n\n", level_name(table->match.level),
                  level_description(table->match.level));
    words_add(&words, "The engine's thinking will show here. t asks it for a hint, and s for a "
                      "score on every move.");
    text_wrap(canvas, style_plain(COLOR_MUTED), words.text);
}

void pane_engine(Canvas canvas, const Table *table, Spots *spots) {
    const Thought *thought = &table->thought;
    canvas_cut_left(&canvas, 1);
    if (thought->task.kind == TASK_NONE) {
        draw_introduction(canvas, table);
        return;
    }
    draw_figures(&canvas, thought);
    canvas_cut_top(&canvas, canvas.height > thought->result.move_count);
    for (int i = 0; i < thought->result.move_count; i++) {
        Canvas row = canvas_cut_top(&canvas, 1);
        draw_score(row, &thought->result.moves[i], thought->result.moves);
        if (table_advice(table))
            spots_add(spots, row, SPOT_MOVE, thought->result.moves[i].move);
    }
}
