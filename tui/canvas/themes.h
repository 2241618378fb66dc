/* What a theme holds. Only theme.c and themes.c look inside one. */
#pragma once

#include "tui/canvas/theme.h"

enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };
enum { RAMP_STOPS = 12, BASIC_SHIFT = 24, COMPUTED = 1 << 28 };

/* A colour that is not a role holds its own look on both kinds of terminal. */
#define SHADE(rgb, basic) ((Ink)(COMPUTED | (basic) << BASIC_SHIFT | (rgb)))

typedef struct {
    Ink roles[COLOR_ROLES];
    Ink ramp[RAMP_STOPS];
    Ink categories[COLOR_CATEGORIES];
} Theme;

extern const Theme *const themes[THEME_COUNT];
