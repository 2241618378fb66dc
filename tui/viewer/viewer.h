/* The viewer: the screen that steps through a live run or a trace. */
#pragma once

#include "engine/algorithm.h"
#include "tui/cli/options.h"

/* Opens the terminal unless it is open, and returns when the person leaves. The arguments are those
 * of session_start. A run that cannot start, or that was left at a failure, is false. */
bool viewer_run(const Options *options, const Algorithm *algorithm, const char *name,
                Failure *failure);
