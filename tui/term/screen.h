/* A screen, and the event loop that runs it. The loop sleeps until something happens, hands over
 * every waiting event, and draws once. It also sees to the hint line, the help (?), resizing, a
 * window that is too small, Ctrl-L, Ctrl-Z and signals. */
#pragma once

#include "tui/term/keys.h"
#include "tui/term/terminal.h"

typedef enum {
    EVENT_KEY,
    EVENT_CLICK,
    EVENT_WHEEL,
    EVENT_PASTE,
    EVENT_WAKE, /* a descriptor is readable (drain it), or the time asked for has come */
} EventKind;

typedef struct {
    EventKind kind;
    int key;
    int table, action; /* the first of the screen's tables to bind the key; or action NO_ACTION */
    int x, y;          /* of a click or the wheel, on the surface: see canvas_locate */
    int wheel;         /* -1 up, 1 down */
    const char *text;  /* pasted, with \n for line ends; lasts until the next event is read */
} Event;

enum { SCREEN_TABLES = 5, SCREEN_DESCRIPTORS = 4 };
#define SCREEN_FRAME_SECONDS (1.0 / 60)

/* What wakes a screen, besides input. It starts with no descriptors and no timer. */
typedef struct {
    int descriptors[SCREEN_DESCRIPTORS];
    int count;
    double seconds; /* SCREEN_FRAME_SECONDS while animating; negative for no timer */
} Wait;

/* Keep it in the state that it points to: any field may be changed while it runs. */
typedef struct {
    void *state;
    void (*draw)(void *state, Canvas canvas); /* all of the window but the hint line */
    void (*handle)(void *state, const Event *event);
    void (*wait)(void *state, Wait *wait); /* optional; asked after each drawing */
    KeyTable keys[SCREEN_TABLES];
    const char *about;         /* optional paragraph for the help */
    int min_width, min_height; /* of the window; 0 for 40x12 */
    bool overlay;              /* drawn over the screen that started it, which is dimmed */
    bool typing;               /* ? is a character, not the help */
    bool stale; /* set it to be drawn before the next event, which needs the layout */
    bool done;  /* set it to leave */
} Screen;

/* Runs until screen->done or terminal_ending(). A handler may run another screen, such as a dialog;
 * the outer one gets no events meanwhile. The terminal must be open. */
void screen_run(Screen *screen);
