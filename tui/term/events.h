/* Turns the terminal's input into events. */
#pragma once

#include "tui/term/screen.h"

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"

/* Call once curses has started. Returns whether the mouse is reported. */
bool events_start(bool mouse);

/* Never waits, but for the rest of an escape sequence. False when there is nothing more to read. */
bool events_read(Event *event);
