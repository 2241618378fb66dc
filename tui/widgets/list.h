/* A scrolling list of choices with one selected. */
#pragma once

#include "tui/term/screen.h"
#include "tui/widgets/dialogs.h"

typedef struct {
    int count, selected, top;
    Canvas drawn;
} List;

void list_draw(List *list, Canvas canvas, ChoiceSource *source, void *context);

/* Moves the selection by arrows, paging keys, the wheel or a click. True if a row was clicked. */
bool list_handle(List *list, const Event *event);
