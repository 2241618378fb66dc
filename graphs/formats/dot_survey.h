/* Looks through a DOT file before cgraph does, which sets no limits and cannot run out of memory
 * safely. */
#pragma once

#include "graphs/formats/parser.h"

enum { DOT_MAX_OBJECTS = 1 << 22, DOT_MAX_ATTRIBUTES = 200, DOT_MAX_WORD = 1 << 20 };

/* Refuses what is past a limit, unclosed, or followed by another graph. `graph` becomes the text up
 * to its last brace. */
bool dot_survey(Parser *parser, Slice *graph);
