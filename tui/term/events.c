/* Reading keys, the mouse and pasted text from curses. */
#include "tui/term/events.h"

#include <curses.h>
#include <string.h>

#include "tui/canvas/text.h"

enum { PASTE_BEGINS = KEY_MAX + 1000, PASTE_ENDS, PASTE_BYTES = 1 << 16, CHARACTER_BYTES = 5 };

static const struct {
    int code, key;
    const char *sequences[3]; /* that terminals send whatever their terminfo entry says */
} special_keys[] = {
    {KEY_LEFT, PRESS_LEFT, {"\033[D"}},
    {KEY_UP, PRESS_UP, {"\033[A"}},
    {KEY_DOWN, PRESS_DOWN, {"\033[B"}},
    {KEY_RIGHT, PRESS_RIGHT, {"\033[C"}},
    {KEY_HOME, PRESS_HOME, {"\033[H", "\033OH", "\033[1~"}},
    {KEY_END, PRESS_END, {"\033[F", "\033OF", "\033[4~"}},
    {KEY_PPAGE, PRESS_PAGE_UP, {0}},
    {KEY_NPAGE, PRESS_PAGE_DOWN, {0}},
    {KEY_BTAB, PRESS_BACK_TAB, {0}},
    {KEY_DC, PRESS_DELETE, {0}},
    {KEY_BACKSPACE, PRESS_BACKSPACE, {0}},
    {KEY_ENTER, PRESS_ENTER, {0}},
};

static struct {
    bool open;
    size_t length;
    char text[PASTE_BYTES];
} paste;

/* Never drawn on, so that reading from it refreshes nothing. */
static WINDOW *keyboard;

bool events_start(bool mouse) {
    keyboard = newpad(1, 1);
    keypad(keyboard, TRUE);
    nodelay(keyboard, TRUE);
    nonl();
    define_key("\033[200~", PASTE_BEGINS);
    define_key("\033[201~", PASTE_ENDS);
    for (size_t i = 0; i < sizeof special_keys / sizeof *special_keys; i++)
        for (int k = 0; k < 3 && special_keys[i].sequences[k]; k++)
            define_key(special_keys[i].sequences[k], special_keys[i].code);
    mmask_t wanted = BUTTON1_PRESSED | BUTTON1_RELEASED;
#if NCURSES_MOUSE_VERSION >= 2
    wanted |= BUTTON4_PRESSED | BUTTON5_PRESSED;
#endif
    mouseinterval(0);
    return mouse && mousemask(wanted, NULL);
}

/* Reports that arrive together, such as a tap's press and release, come as one KEY_MOUSE. */
static bool read_mouse(Event *event) {
    bool found = false;
    for (MEVENT mouse; getmouse(&mouse) == OK;) {
        int wheel = 0;
#if NCURSES_MOUSE_VERSION >= 2
        wheel = !!(mouse.bstate & BUTTON5_PRESSED) - !!(mouse.bstate & BUTTON4_PRESSED);
#endif
        if (found || !(wheel || mouse.bstate & BUTTON1_PRESSED))
            continue;
        *event = (Event){wheel ? EVENT_WHEEL : EVENT_CLICK, .action = NO_ACTION, .x = mouse.x,
                         .y = mouse.y, .wheel = wheel};
        found = true;
    }
    return found;
}

static bool read_special(int code, Event *event) {
    if (code == KEY_MOUSE)
        return read_mouse(event);
    if (code == PASTE_BEGINS) {
        paste.open = true;
        paste.text[paste.length = 0] = '\0';
    }
    if (code == PASTE_ENDS && paste.open) {
        paste.open = false;
        *event = (Event){.kind = EVENT_PASTE, .action = NO_ACTION, .text = paste.text};
        return true;
    }
    for (size_t i = 0; i < sizeof special_keys / sizeof *special_keys; i++)
        if (special_keys[i].code == code && !paste.open) {
            *event = (Event){.kind = EVENT_KEY, .key = special_keys[i].key, .action = NO_ACTION};
            return true;
        }
    return false;
}

static void add_to_paste(wint_t character) {
    static wint_t previous;
    if (paste.length + CHARACTER_BYTES <= PASTE_BYTES && (character != '\n' || previous != '\r')) {
        text_append(paste.text + paste.length, CHARACTER_BYTES,
                    character == '\r' ? '\n' : character);
        paste.length += strlen(paste.text + paste.length);
    }
    previous = character;
}

/* After an Esc: drops the rest of a sequence that terminfo does not know, such as Ctrl-Right on
 * some terminals, whose bytes would otherwise act as keys. False if it was the Esc key itself. */
static bool skip_sequence(void) {
    int byte = wgetch(keyboard);
    if (byte != '[') {
        if (byte != ERR)
            ungetch(byte);
        return false;
    }
    do
        byte = wgetch(keyboard);
    while (byte >= ' ' && byte < '@');
    return true;
}

bool events_read(Event *event) {
    wint_t code;
    for (int kind; (kind = wget_wch(keyboard, &code)) != ERR;) {
        if (kind == KEY_CODE_YES) {
            if (read_special((int)code, event))
                return true;
        } else if (paste.open) {
            add_to_paste(code);
        } else if (code != PRESS_ESCAPE || !skip_sequence()) {
            int key = code == '\r' ? PRESS_ENTER : code == '\b' ? PRESS_BACKSPACE : (int)code;
            *event = (Event){.kind = EVENT_KEY, .key = key, .action = NO_ACTION};
            return true;
        }
    }
    return false;
}
