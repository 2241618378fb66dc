/* Draws the progress bar. */
#include "tui/cli/progress.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "tui/cli/timing.h"

enum { BAR_WIDTH = 30 };

static struct {
    const char *label; /* NULL if there is nowhere to draw */
    double start, next_drawing;
    int width; /* of what is on the screen */
} bar;

void progress_start(const char *label) {
    progress_clear();
    bar.label = isatty(STDERR_FILENO) ? label : NULL;
    bar.start = timing_now();
    bar.next_drawing = bar.start + 0.5;
}

static bool is_due(double now) {
    if (!bar.label || now < bar.next_drawing)
        return false;
    bar.next_drawing = now + 0.1;
    return true;
}

void progress_say(const char *text) {
    double now = timing_now();
    if (!is_due(now))
        return;
    bar.width = fprintf(stderr, "\r%s, %.0f s: %-56s", bar.label, now - bar.start, text);
    fflush(stderr);
}

void progress_update(double fraction) {
    double now = timing_now();
    if (!is_due(now))
        return;
    fraction = fmin(fmax(fraction, 0), 1);
    char cells[BAR_WIDTH + 1] = "", left[32] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    if (fraction > 0)
        snprintf(left, sizeof left, "%.0f s left", ceil((now - bar.start) * (1 / fraction - 1)));
    bar.width = fprintf(stderr, "\r%s [%s] %3.0f%%  %-14s", bar.label, cells, 100 * fraction, left);
    fflush(stderr);
}

void progress_clear(void) {
    if (bar.width > 0) {
        fprintf(stderr, "\r%*s\r", bar.width, "");
        fflush(stderr);
    }
    bar.width = 0;
}
