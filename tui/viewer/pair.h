/* The plain and the tuned run of one input, of which the viewer shows one at a time. Each keeps its
 * place while the other is shown. */
#pragma once

#include "tui/viewer/race.h"
#include "tui/viewer/session.h"

/* It starts with `shown`, which is ready, and nothing else. */
typedef struct {
    Session *shown, *hidden;
    Race *race;
} Pair;

/* Starts the other run if need be, and waits for it. If it cannot be shown, this says why. */
void pair_switch(Pair *pair);
/* Opens the panel that compares the two, and returns when it is closed. */
void pair_compare(Pair *pair);
/* Closes both sessions. */
void pair_close(Pair *pair);
