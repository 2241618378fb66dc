/* The first screen: a list of things to do, beside a picture of the selected one. */
#include "tui/menu/menu.h"

#include <limits.h>
#include <stdio.h>
#include <sys/param.h>

#include "tui/canvas/text.h"
#include "tui/menu/banner.h"
#include "tui/menu/inputs.h"
#include "tui/menu/preview.h"
#include "tui/play/board.h"
#include "tui/play/play.h"
#include "tui/viewer/viewer.h"
#include "tui/widgets/dialogs.h"

enum {
    MOST_ENTRIES = 16,
    LIST_WIDTH = 28,
    LEAST_PICTURE_WIDTH = 40,
    BODY_WIDTH = 170,
    BODY_HEIGHT = 44
};
enum { UP, DOWN, CHOOSE, QUIT };

typedef enum { ENTRY_RESUME, ENTRY_PLAY, ENTRY_WATCH, ENTRY_OPEN } EntryKind;

typedef struct {
    EntryKind kind;
    const char *label, *summary;
    const Algorithm *algorithm;
    Preview preview;
    Canvas drawn;
} Entry;

typedef struct {
    Screen screen;
    const Options *options;
    Entry entries[MOST_ENTRIES]; /* the first, to resume a game, is offered only if there is one */
    int first, count, selected;
    char saved_game[96];
} Menu;

static const char file_kinds[] = "Graphs\n  edge lists, Matrix Market, DIMACS, METIS\n\n"
                                 "Othello games\n  transcripts, OBF, GGF, PGN, SGF, WTHOR\n\n"
                                 "Numbers to sort\n\nSaved runs (.wwt)";

bool menu_open_file(const Options *options, const char *name, Failure *failure) {
    InputKind kind;
    if (!input_kind(name, &kind, failure))
        return false;
    if (kind == INPUT_GAME)
        return play_open(options, name, failure);
    if (kind == INPUT_TRACE)
        return viewer_run(options, NULL, name, failure);
    const Algorithm *algorithm =
        kind == INPUT_NUMBERS ? algorithm_find("sort") : inputs_choose_algorithm(name);
    return !algorithm || viewer_run(options, algorithm, name, failure);
}

static void look_for_saved_game(Menu *menu) {
    menu->first = !play_describe_saved(menu->saved_game, sizeof menu->saved_game);
    menu->selected = MAX(menu->selected, menu->first);
}

static void list_entries(Menu *menu) {
    Entry *entry = menu->entries;
    const Algorithm *algorithm;
    *entry++ = (Entry){ENTRY_RESUME, "Resume your game", .summary = menu->saved_game};
    *entry++ = (Entry){ENTRY_PLAY, "Play Othello", .summary = "against the engine, or a friend"};
    for (int i = 0; i < MOST_ENTRIES - 3 && (algorithm = algorithm_at(i)); i++)
        *entry++ =
            (Entry){ENTRY_WATCH, algorithm->title, algorithm->summary, .algorithm = algorithm};
    *entry++ = (Entry){ENTRY_OPEN, "Open a file…", .summary = "a graph, a game or a saved run"};
    menu->count = (int)(entry - menu->entries);
    look_for_saved_game(menu);
}

static void draw_entry(const Entry *entry, int number, bool selected) {
    Canvas row = entry->drawn;
    if (selected)
        canvas_fill(row, ' ', style_on(COLOR_TEXT, COLOR_SELECTION));
    canvas_put(row, 0, 0, selected ? U'▸' : ' ', style_bold(COLOR_ACCENT));
    text_print(row, 2, 0, style_plain(selected ? COLOR_ACCENT : COLOR_MUTED), "%d", number);
    text_fit(row, 4, 0, row.width - 4, ALIGN_LEFT,
             selected ? style_bold(COLOR_BRIGHT) : style_plain(COLOR_TEXT), entry->label);
}

static void draw_list(Menu *menu, Canvas canvas) {
    static const char *const headings[] = {"PLAY", "PLAY", "WATCH", "OPEN"};
    int count = menu->count - menu->first, spare = canvas.height - count;
    bool headed = spare >= 3, spaced = spare >= 5, airy = spare >= 5 + count;
    const char *heading = NULL;
    for (int i = menu->first; i < menu->count; i++) {
        Entry *entry = &menu->entries[i];
        if (headed && heading != headings[entry->kind]) {
            canvas_cut_top(&canvas, spaced && heading);
            heading = headings[entry->kind];
            text_draw(canvas_cut_top(&canvas, 1), 2, 0, style_bold(COLOR_BORDER), heading);
        }
        entry->drawn = canvas_cut_top(&canvas, 1);
        canvas_cut_top(&canvas, airy);
        draw_entry(entry, i, i == menu->selected);
    }
}

/* A game that always takes the middle one of its legal moves. */
static void draw_board(Canvas canvas) {
    enum { PLIES = 23 };
    Position position = position_start(8, 8);
    int move = MOVE_NONE;
    for (int ply = 0; ply < PLIES; ply++) {
        Squares moves = position_moves(&position);
        move = MOVE_PASS;
        for (int left = (squares_count(moves) + 1) / 2; left > 0; left--)
            move = squares_take(&moves);
        position_play(&position, move);
    }
    BoardPicture picture = board_picture(&position);
    picture.last = move;
    board_draw(canvas, &picture);
}

static void draw_picture(const Entry *entry, Canvas canvas) {
    if (entry->kind == ENTRY_WATCH)
        preview_draw(&entry->preview, canvas);
    else if (entry->kind == ENTRY_OPEN)
        text_wrap(canvas_centered(text_panel(canvas, NULL, false), 42, 9), style_plain(COLOR_TEXT),
                  file_kinds);
    else
        draw_board(canvas);
}

static void draw(void *state, Canvas canvas) {
    Menu *menu = state;
    const Entry *entry = &menu->entries[menu->selected];
    banner_draw(&canvas);
    Canvas body = canvas_centered(canvas_inset(canvas, 1, 0), BODY_WIDTH, BODY_HEIGHT);
    canvas_cut_top(&body, body.height > 12);
    if (body.width >= LIST_WIDTH + LEAST_PICTURE_WIDTH + 2) {
        draw_list(menu, canvas_cut_left(&body, LIST_WIDTH));
        canvas_cut_left(&body, 2);
        draw_picture(entry, canvas_cut_top(&body, body.height - 1));
    } else {
        draw_list(menu, canvas_cut_top(&body, body.height - 1));
    }
    text_fit(body, 0, 0, body.width, ALIGN_CENTER, style_plain(COLOR_TEXT), entry->summary);
}

static bool open_entry(const Menu *menu, const Entry *entry, Failure *failure) {
    char name[PATH_MAX];
    switch (entry->kind) {
    case ENTRY_RESUME:
        return play_resume(menu->options, failure);
    case ENTRY_PLAY:
        return play_new(menu->options, failure);
    case ENTRY_WATCH:
        return !inputs_choose(entry->algorithm, name, sizeof name) ||
               viewer_run(menu->options, entry->algorithm, name, failure);
    default:
        return !dialog_pick_file("Open a file", name, sizeof name) ||
               menu_open_file(menu->options, name, failure);
    }
}

/* The entry that a click or a digit names, or -1. */
static int entry_named(const Menu *menu, const Event *event) {
    for (int i = menu->first; i < menu->count; i++) {
        int x = event->x, y = event->y;
        if (event->key == '0' + i ||
            (event->kind == EVENT_CLICK && canvas_locate(menu->entries[i].drawn, &x, &y)))
            return i;
    }
    return -1;
}

static void handle(void *state, const Event *event) {
    Menu *menu = state;
    int named = entry_named(menu, event), count = menu->count - menu->first;
    int move = event->action == UP ? -1 : event->action == DOWN ? 1 : event->wheel;
    menu->selected =
        named >= 0 ? named : menu->first + (menu->selected - menu->first + move + count) % count;
    Entry *entry = &menu->entries[menu->selected];
    menu->screen.done = event->action == QUIT;
    if (event->kind == EVENT_WAKE && entry->algorithm)
        preview_update(&entry->preview, entry->algorithm);
    if (named >= 0 || event->action == CHOOSE) {
        Failure failure = {0};
        if (!open_entry(menu, entry, &failure))
            dialog_message("That did not work", failure.message);
        look_for_saved_game(menu);
    }
}

static void wait_for_preview(void *state, Wait *wait) {
    const Menu *menu = state;
    if (menu->entries[menu->selected].algorithm)
        preview_wait(&menu->entries[menu->selected].preview, wait);
}

void menu_run(const Options *options) {
    static const Binding bindings[] = {
        {{PRESS_UP, 'k'}, UP, "move", "Move"},
        {{PRESS_DOWN, 'j'}, DOWN, "move", NULL},
        {{PRESS_ENTER, ' '}, CHOOSE, "choose", "Choose; or press an entry's number"},
        {{'q'}, QUIT, "quit", "Quit"},
    };
    Menu menu = {.screen = {.state = &menu,
                            .draw = draw,
                            .handle = handle,
                            .wait = wait_for_preview,
                            .keys = {KEY_TABLE(NULL, bindings)},
                            .about = "The pictures beside the list are computed on the CPU. What "
                                     "you choose runs on the GPU if there is one, and its title "
                                     "says which. 'warpwalk --help' lists the commands."},
                 .options = options};
    list_entries(&menu);
    screen_run(&menu.screen);
    for (int i = 0; i < menu.count; i++)
        preview_close(&menu.entries[i].preview);
}
