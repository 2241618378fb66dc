/* The asciicast back end of the canvas, in version 2 of that format. */
#pragma once

#include <stdio.h>

#include "tui/canvas/canvas.h"

void cast_write_header(FILE *stream, const Surface *surface, const char *title);
/* Writes what has changed since `before`, which is NULL at first. False if memory ran out. */
bool cast_write_frame(FILE *stream, double seconds, const Surface *surface, const Surface *before);
/* Leaves the terminal as a shell wants it. */
bool cast_write_end(FILE *stream, double seconds, const Surface *surface);
