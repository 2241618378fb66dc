/* A fuzzer's input as a list of deeds, and a terminal in memory that acts out some of them. */
#pragma once

#include "tests/fuzz/fuzz.h"

typedef enum {
    DEED_BOUND_KEY, /* one from the screen's tables */
    DEED_TYPE,      /* a few characters and Enter */
    DEED_CLICK,
    DEED_WHEEL,
    DEED_RESIZE,
    DEED_WAIT,
    DEED_OWN /* and on: the target's own, which the terminal passes over */
} DeedKind;

/* Any bytes make one. */
typedef struct {
    uint8_t kind;
    uint8_t bytes[7];
} Deed;

/* The screens of the next command get `keys` and then the deeds, whose kinds are taken modulo
 * `kinds`. They are drawn between these, must show no control character, and close at the end. */
void script_set(const char *keys, const Deed *deeds, size_t count, int kinds);
