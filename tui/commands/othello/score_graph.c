/* Prints a review's scores as bars of half blocks, which need no colour. */
#include "tui/commands/othello/score_graph.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 4 }; /* for each side */

typedef struct {
    int scores[BOARD_MAX_SQUARES];
    bool faults[BOARD_MAX_SQUARES];
    int count, reach; /* `reach`: the score at the top, a whole number of discs a half row */
} Series;

static Series series_of(const Review *review) {
    Series series = {.reach = 2 * ROWS};
    for (int ply = 0; ply < review->game.plies; ply++) {
        if (review->game.moves[ply] == MOVE_PASS)
            continue;
        const MoveReview *move = &review->moves[ply];
        series.faults[series.count] = review_verdict(move) >= VERDICT_MISTAKE;
        series.scores[series.count++] =
            game_mover_at(&review->game, ply) == BLACK ? move->score : -move->score;
        while (series.reach < abs(move->score))
            series.reach += 2 * ROWS;
    }
    return series;
}

/* `row` counts from the axis, and `sign` is 1 above it and -1 below. */
static void print_bars(const Series *series, int sign, int row, bool ascii) {
    static const char *const halves[2][2] = {{"▀", "▄"}, {"'", "."}};
    char label[16] = "";
    if (row == ROWS - 1)
        snprintf(label, sizeof label, "%s +%d", sign > 0 ? "Black" : "White", series->reach);
    printf("%-10s %s", label, ascii ? "|" : "│");
    int step = series->reach / (2 * ROWS);
    for (int i = 0, blanks = 0; i < series->count; i++) {
        int filled = (sign * series->scores[i] + step - 1) / step - 2 * row;
        if (filled > 0)
            printf("%*s%s", blanks, "", filled == 1 ? halves[ascii][sign > 0] : ascii ? "#" : "█");
        blanks = filled > 0 ? 0 : blanks + 1;
    }
    putchar('\n');
}

void score_graph_print(const Review *review, bool ascii) {
    Series series = series_of(review);
    for (int row = ROWS - 1; row >= 0; row--)
        print_bars(&series, 1, row, ascii);
    printf("%-10s %s", "? mistake", ascii ? "+" : "├");
    for (int i = 0; i < series.count; i++)
        fputs(series.faults[i] ? "?" : ascii ? "-" : "─", stdout);
    putchar('\n');
    for (int row = 0; row < ROWS; row++)
        print_bars(&series, -1, row, ascii);
    printf("%-12s1", "Move");
    for (int move = 10; move <= series.count; move += 10)
        printf("%*d", move == 10 ? 9 : 10, move);
    putchar('\n');
}
