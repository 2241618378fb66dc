/* Watching a run through a terminal, and reading sentences however they are wrapped. */
#pragma once

#include "tests/support/pty.h"

/* At launch 0 on the CPU, and at the top speed, where nothing is animated. */
Pty *watching_start(int width, int height, const char *algorithm, const char *input);

/* Sends `keys`, and waits until the screen is at rest and holds `text`, taking every run of spaces
 * and line breaks for one space. Returns the screen in that form, until the next call. */
const char *watching_expect(Pty *pty, const char *keys, const char *text);

/* The cell where `text` starts on the screen at rest, or `offset` cells to the right of that. */
PtyCell watching_cell(Pty *pty, const char *text, int offset);
void watching_click(Pty *pty, const char *text, int offset);
