/* Signals while the terminal is taken over. Most become bytes in a pipe, for the event loop. */
#pragma once

#include <stdbool.h>

/* `rescue` runs inside the handler of a crash, SIGQUIT or a second request to end. The signal then
 * goes to the handler that it had before. */
bool signals_catch(void (*rescue)(void));
void signals_release(void);

int signals_descriptor(void);
/* The next signal caught, or 0. */
int signals_next(void);

/* Stops the process as Ctrl-Z does, and returns when it is continued. */
void signals_stop(void);
