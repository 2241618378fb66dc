/* The picture beside the menu: a real frame of an algorithm's sample, computed on the CPU. */
#pragma once

#include "tui/term/screen.h"
#include "tui/viewer/session.h"

/* It starts zeroed. */
typedef struct {
    Session *session;
    const Frame *frame; /* NULL until there is one to show */
    bool seeking, settled;
} Preview;

/* Starts it unless it has started, and takes its news. Never blocks. */
void preview_update(Preview *preview, const Algorithm *algorithm);
void preview_wait(const Preview *preview, Wait *wait);
void preview_draw(const Preview *preview, Canvas canvas);
void preview_close(Preview *preview);
