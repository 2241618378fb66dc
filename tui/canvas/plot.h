/* Drawing finer than a cell: half-block pixels, eighth-block bars and braille dots. Each has a
 * coarser form that is chosen by itself in ASCII or without colour. */
#pragma once

#include "tui/canvas/canvas.h"

/* Pixels in a cell, one above the other: 2, or 1 in ASCII or without colour. */
int plot_pixel_rows(Canvas canvas);
/* `y` counts pixels. Without colour the pixel is a shade as light as `color`. To give one a mark of
 * its own there, canvas_put a glyph on it. */
void plot_pixel(Canvas canvas, int x, int y, Ink color);

/* Bars that fill `fraction` of the canvas from its bottom or its left. Above 0 they always show. */
void plot_bar_up(Canvas canvas, double fraction, Ink color);
void plot_bar_right(Canvas canvas, double fraction, Ink color);

enum { DOT_COLUMNS = 2, DOT_ROWS = 4 }; /* in a cell, so that dots are about square */

/* Coordinates count dots. Dots add up in a cell, which takes the colour drawn last and loses any
 * other glyph: draw the dull edges first, then the important ones, then labels. */
void plot_dot(Canvas canvas, int x, int y, Ink color);
/* The ends may lie far outside the canvas. In ASCII it is made of - | / and \. */
void plot_line(Canvas canvas, double x0, double y0, double x1, double y1, Ink color);

/* Eases an animation's progress, 0 to 1, in and out. */
double plot_ease(double progress);
