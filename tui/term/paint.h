/* The curses back end of the canvas. */
#pragma once

#include "tui/canvas/canvas.h"

/* Call once curses has started. Returns what the terminal and NO_COLOR allow. */
Palette paint_start(void);
void paint_surface(const Surface *surface);
