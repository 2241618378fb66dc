/* Walks two runs launch by launch, up to their first difference. */
#pragma once

#include "engine/diff/frames.h"
#include "engine/trace/timeline.h"

/* Compares two trace files. False only if that could not be done. */
bool diff_files(const char *a, const char *b, const DiffOptions *options, Difference *difference,
                Failure *failure);

/* Give it the first two, and zero for the rest. */
typedef struct {
    Timeline *timelines[SIDES];
    DiffOptions options;
    Difference difference;
    int64_t launch; /* the runs agree up to this one */
    bool over;      /* at a difference, or at the end of both */
    bool seeking;   /* for the next launch; clear it after moving the timelines elsewhere */

    /* Private. */
    int64_t steps[SIDES];
    bool paired, has_buffers;
} Comparison;

/* Compares the next launch if both its frames are ready, and never blocks. If it is left `seeking`,
 * call again when a timeline's descriptor is readable. */
bool comparison_advance(Comparison *comparison, Failure *failure);
/* Goes on until it is over. */
bool comparison_finish(Comparison *comparison, Failure *failure);
