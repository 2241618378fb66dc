/* The progress bar of long batch work. It appears on standard error only if that is a terminal,
 * and only once the work has taken half a second. */
#pragma once

/* `label` must last until the work ends. */
void progress_start(const char *label);

/* Cheap enough to call often. `fraction` runs from 0 to 1. */
void progress_update(double fraction);

/* For work whose end is unknown: shows `text` and the time so far in place of the bar. */
void progress_say(const char *text);

/* Wipes the bar: call it before printing a result. A later update draws it again. */
void progress_clear(void);
