/* Compares one frame of each run. */
#pragma once

#include "engine/diff/difference.h"

/* If a buffer differs, fills in the kind, the moment and all about the buffer. One that differed
 * before the step is preferred, since it may be the cause of the others. With `only_changed`,
 * buffers that neither step changed are taken as equal. Returns how many buffers had a partner. */
size_t frames_compare_buffers(const Frame *const frames[SIDES], const DiffOptions *options,
                              bool only_changed, Difference *difference);

/* Notes the buffers with no partner, and how the launches differ. */
void frames_compare_launches(const Frame *const frames[SIDES], Difference *difference);
