/* A line of text being edited. */
#pragma once

#include <stddef.h>

#include "tui/term/screen.h"

typedef struct {
    char *text;
    size_t size;  /* of `text` */
    size_t after; /* bytes to the right of the caret */
} Field;

void field_draw(const Field *field, Canvas line, const char *placeholder);

/* Takes typing, pasting and editing keys. True if the text changed. */
bool field_handle(Field *field, const Event *event);
