/* The view of any buffer as a table of its exact values. */
#pragma once

#include "tui/viewer/view.h"

extern const View raw_view;

/* A frame's buffers and then its constants, from 0; NULL past the last. */
const Buffer *raw_buffer_at(const Frame *frame, size_t index);

void raw_select(void *view, size_t index);
