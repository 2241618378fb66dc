/* Colours. Drawing code names a role, a place on the ramp or a category, and the theme says how
 * that looks in full colour and on a terminal with eight. */
#pragma once

#include <stdint.h>

/* A role below, or a value from one of the color_ functions. */
typedef uint32_t Ink;

enum {
    COLOR_KEEP, /* as a background: leave the cell's own. As a foreground: COLOR_TEXT. */
    COLOR_BACKGROUND,
    COLOR_SURFACE,   /* a background just off the page: title bar, dialogs, the tiles at work */
    COLOR_SELECTION, /* a stronger background: the chosen row, the pivot tile */
    COLOR_BORDER,    /* frames, grid lines, edges that play no part */
    COLOR_MUTED,
    COLOR_TEXT,
    COLOR_BRIGHT,
    COLOR_ACCENT,      /* cyan: keys, focus, progress */
    COLOR_CHANGED,     /* orange: what this launch changed */
    COLOR_ACTIVE,      /* blue: what this launch works on */
    COLOR_PIVOT,       /* violet: what it reads from */
    COLOR_CURSOR,      /* the cursor, and what it selects elsewhere */
    COLOR_GOOD,        /* green: settled, proved, found. Never the only contrast to COLOR_BAD. */
    COLOR_ACTIVE_TINT, /* backgrounds for bright text, in those three hues */
    COLOR_PIVOT_TINT,
    COLOR_GOOD_TINT,
    COLOR_OPPOSED, /* pink: what runs against COLOR_ACTIVE */
    COLOR_OPPOSED_TINT,
    COLOR_WARNING,
    COLOR_BAD,
    COLOR_BOARD, /* the Othello board's two felts, its lines and its discs */
    COLOR_BOARD_ALTERNATE,
    COLOR_BOARD_LINE,
    COLOR_BOARD_CURSOR, /* squares that stand out from the felt */
    COLOR_BOARD_LAST,
    COLOR_DISC_BLACK,
    COLOR_DISC_WHITE,
    COLOR_ROLES,
};

enum { COLOR_CATEGORIES = 12 };

typedef enum { THEME_DARK, THEME_LIGHT, THEME_PROJECTOR, THEME_COUNT } ThemeId;

const char *theme_name(ThemeId theme);
ThemeId theme_current(void);
/* Roles follow at once. What the functions below returned before does not, so keep none of it. */
void theme_use(ThemeId theme);

/* The heat ramp, which rises in lightness from 0 to 1. */
Ink color_ramp(double level);
/* Hues that are easy to tell apart. They repeat after COLOR_CATEGORIES. */
Ink color_category(uint64_t index);
/* `from` at 0 and `to` at 1, for fades and tints. With eight colours, the nearer of the two. */
Ink color_mix(Ink from, Ink to, double amount);
/* A foreground that can be read on `background`. */
Ink color_readable_on(Ink background);

/* For back ends. */
uint32_t color_rgb(Ink color); /* 0xRRGGBB */
int color_basic(Ink color);    /* the ANSI colour, 0 to 7 */
int color_indexed(Ink color);  /* the nearest of xterm's colours 16 to 255 */
double color_lightness(Ink color);
/* How far its lightness is from the page's. */
double color_contrast(Ink color);
/* A grey, at most `strength` of the way from the page to COLOR_MUTED. A fade in colour would turn
 * muddy among 256 colours. */
Ink color_faded(Ink color, double strength);
