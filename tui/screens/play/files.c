/* Bringing games to the board (new, set up, opened, pasted, resumed), saving and copying them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "boards/game_write.h"
#include "boards/notation.h"
#include "engine/base/files.h"
#include "engine/othello/games/autosave.h"
#include "engine/othello/games/game_file.h"
#include "tui/canvas/text.h"
#include "tui/screens/play/new_game.h"
#include "tui/screens/play/scene.h"
#include "tui/screens/play/screen.h"
#include "tui/term/screen.h"
#include "tui/widgets/dialogs.h"

/* False if the game on the board could not be kept, and the player wants it. */
static bool replace(GameScreen *screen, const Game *game, const bool human[2]) {
    static const char *const answers[] = {"Keep it on the board", "Lose it"};
    GameController *controller = screen->controller;
    bool unfinished = match_state(&controller->match)->own && !match_finished(&controller->match);
    if (!controller_begin(controller, game, human, screen->settings.level, false)) {
        if (dialog_choose_label("The game could not be saved", 2, 0, answers) != 1)
            return false;
        controller_begin(controller, game, human, screen->settings.level, true);
    } else if (unfinished) {
        game_screen_say(screen,
                        "The game that was on the board is among your games: o opens them.");
    }
    screen->scene.cursor = MOVE_NONE;
    screen->scene.pane = controller->library.count ? PANE_LIBRARY : PANE_ENGINE;
    *screen->scene.typed = '\0';
    return true;
}

void action_begin(GameScreen *screen, const Game *game) {
    Match *match = &screen->controller->match;
    Position standard = position_start(game->start.width, game->start.height);
    bool human[2];
    game_settings_humans(&screen->settings, human);
    if (!replace(screen, game, human))
        return;
    match_set_players(match, human, match->level);
    match_state(match)->own = !position_equal(&game->start, &standard);
}

/* A finished game opens in review. In any other the player has the move, unless a side is named. */
static bool adopt(GameScreen *screen, Game *game) {
    int score;
    bool finished = game_result(game, &score), human[2] = {true, true};
    if (!finished) {
        Color mover = game->position.mover;
        human[position_must_pass(&game->position) ? mover : color_other(mover)] = false;
        if (screen->color_given)
            game_settings_humans(&screen->settings, human);
        game_settings_set_clocks(&screen->settings, game);
    }
    if (!replace(screen, game, human))
        return false;
    if (finished && game->plies)
        action_review(screen);
    return true;
}

void action_new(GameScreen *screen) {
    Game game;
    if (new_game_run(&screen->settings, &game))
        action_begin(screen, &game);
}

void action_edit(GameScreen *screen) {
    Position position = screen->controller->shown;
    Game game;
    if (!editor_run(&position))
        return;
    game_settings_begin_at(&screen->settings, &position, &game);
    if (adopt(screen, &game))
        match_state(&screen->controller->match)->own = true;
}

static void describe_game(void *context, int index, Choice *choice) {
    const GameEntry *entry = &((const GameList *)context)->entries[index];
    const Game *game = &entry->game;
    Words label = {""};
    SAY(label.text, "%4d  ", index + 1);
    if (entry->problem || game->plies)
        SAY(label.text, "%-5s  ", entry->problem ? "broken" : game_result_text(game).text);
    if (*game->players[BLACK] || *game->players[WHITE])
        SAY(label.text, "%s - %s", game_player_name(game, BLACK), game_player_name(game, WHITE));
    else if (game->plies)
        SAY(label.text, "%.40s", game_write_moves(game).text);
    else
        SAY(label.text, "%d empty squares, %s to move", position_empties(&game->start),
            notation_color(game->start.mover));
    snprintf(choice->label, sizeof choice->label, "%.159s", label.text);
    snprintf(choice->detail, sizeof choice->detail, "%s", *game->event ? game->event : game->date);
}

/* Asks until the player picks a sound game. Returns its number, or 0. */
static int choose_game(const GameList *list, const char *name, int index) {
    Words title = {""};
    SAY(title.text, "%s: %d games", name, list->count);
    while ((index = dialog_choose(title.text, list->count, index, describe_game, (void *)list)) >=
               0 &&
           list->entries[index].problem)
        dialog_message("This record is broken", list->entries[index].problem);
    return index + 1;
}

static void read_tree(GameScreen *screen, const GameEntry *entry) {
    GameController *controller = screen->controller;
    GameTree *tree = entry->tree ? malloc(sizeof *tree) : NULL;
    if (!tree)
        return;
    Snippet problem =
        game_tree_read(slice_of(entry->tree), &entry->game, tree, &controller->verdicts);
    match_set_tree(&controller->match, tree);
    free(tree);
    if (*problem.text)
        game_screen_warn(screen, "In this record, %s.", problem.text);
}

static bool take(GameScreen *screen, GameList *list, const char *name, int number, int offered,
                 Failure *failure) {
    Game game;
    if (!number)
        number = list->count == 1 ? 1 : choose_game(list, name, offered);
    bool taken =
        number && game_file_pick(list, name, number, &game, failure) && adopt(screen, &game);
    if (taken)
        read_tree(screen, &list->entries[number - 1]);
    if (list->count > 1)
        screen->library_choice = taken ? number - 1 : offered;
    if (list == &screen->controller->library)
        return taken;
    if (list->count > 1)
        controller_set_library(screen->controller, list, name);
    else
        game_list_free(list);
    return taken;
}

bool action_take(GameScreen *screen, GameList *list, const char *name, int number,
                 Failure *failure) {
    bool ours = !strcmp(name, archive_path().text);
    return take(screen, list, ours ? "Your games" : basename(name), number,
                ours ? list->count - 1 : 0, failure);
}

static bool has_library(GameScreen *screen) {
    if (!screen->controller->library.count)
        game_screen_warn(screen, "No file of several games is open. o opens one.");
    return screen->controller->library.count > 0;
}

void action_list(GameScreen *screen) {
    GameController *controller = screen->controller;
    if (has_library(screen))
        take(screen, &controller->library, controller->library_name, 0, screen->library_choice,
             &(Failure){0});
}

void action_visit(GameScreen *screen, int index) {
    GameController *controller = screen->controller;
    int symmetry,
        ply = lookup_ply(&controller->library.entries[index].game, &controller->shown, &symmetry);
    if (ply < 0 || !take(screen, &controller->library, controller->library_name, index + 1, index,
                         &(Failure){0}))
        return;
    match_turn(&controller->match, symmetry);
    match_seek(&controller->match, ply);
    screen->scene.pane = PANE_LIBRARY;
}

static void describe_reaching(void *context, int index, Choice *choice) {
    GameController *controller = context;
    describe_game(&controller->library, controller->reaching[index], choice);
}

void action_list_reaching(GameScreen *screen) {
    GameController *controller = screen->controller;
    int count = controller->lookup.games;
    if (!has_library(screen))
        return;
    if (!count) {
        game_screen_warn(screen, "No game of %s reaches this position.", controller->library_name);
        return;
    }
    Snippet title =
        snippet_of("%s here", words_count((uint64_t)count, "game gets", "games get").text);
    int chosen = dialog_choose(title.text, count, 0, describe_reaching, controller);
    if (chosen >= 0)
        action_visit(screen, controller->reaching[chosen]);
}

enum { SOURCE_FILE, SOURCE_ARCHIVE, SOURCE_SAMPLES };

static void describe_source(void *context, int index, Choice *choice) {
    static const Choice fixed[] = {{"A file", "GGF, PGN, SGF, WTHOR, OBF, Quest, transcripts"},
                                   {"Your games", "all that were played here"}};
    (void)context;
    if (index < SOURCE_SAMPLES) {
        *choice = fixed[index];
        return;
    }
    const GameSample *sample = &game_samples[index - SOURCE_SAMPLES];
    snprintf(choice->label, sizeof choice->label, "%s", sample->name);
    snprintf(choice->detail, sizeof choice->detail, "%s", sample->description);
}

void action_open(GameScreen *screen) {
    StatePath path = archive_path();
    int source =
        dialog_choose("Open", SOURCE_SAMPLES + game_sample_count, 0, describe_source, NULL);
    if (source < 0 ||
        (source == SOURCE_FILE && !dialog_pick_file("Open games", path.text, sizeof path.text)))
        return;
    if (source == SOURCE_ARCHIVE && access(path.text, F_OK)) {
        game_screen_warn(screen,
                         "You have no games yet. Each is added when it ends or leaves the board.");
        return;
    }
    const char *name =
        source < SOURCE_SAMPLES ? path.text : game_samples[source - SOURCE_SAMPLES].name;
    Failure failure = {0};
    GameList list;
    if (!game_file_open(name, 0, 0, &list, &failure)) {
        dialog_message("Cannot open that", failure.message);
        return;
    }
    bool many = list.count > 1;
    if (action_take(screen, &list, name, 0, &failure))
        return;
    if (failure.status)
        dialog_message("Cannot open that", failure.message);
    else if (many)
        screen->scene.pane = PANE_LIBRARY;
}

void action_paste_text(GameScreen *screen, const char *text) {
    const Position *shown = &screen->controller->shown;
    Failure failure = {0};
    GameList list;
    if (game_file_paste(text, shown->width, shown->height, &list, &failure))
        action_take(screen, &list, "pasted text", 0, &failure);
    if (failure.status)
        dialog_message("Cannot read that", failure.message);
}

void action_paste(GameScreen *screen) {
    char text[sizeof(GameText)] = "";
    if (dialog_prompt(
            "Paste",
            "A transcript (f5d6c3…), a board (X, O and -, then the side to move) or a GGF record.",
            text, sizeof text) &&
        *text)
        action_paste_text(screen, text);
}

void action_resume(GameScreen *screen) {
    GameController *controller = screen->controller;
    if (!controller_resume(controller)) {
        game_screen_warn(screen, "%s",
                         controller->storage.status ? controller->storage.message
                                                    : "No other game was left unfinished.");
        return;
    }
    const Game *game = match_game(&controller->match);
    screen->settings.level = controller->match.level;
    screen->settings.size = (SizeOption){game->start.width, game->start.height};
    screen->scene.cursor = MOVE_NONE;
}

static bool may_write(const char *path) {
    static const char *const answers[] = {"Choose another name", "Replace it"};
    return access(path, F_OK) || dialog_choose_label("That file exists", 2, 0, answers) == 1;
}

static bool save(GameScreen *screen, const char *path, const char *name, Failure *failure) {
    GameController *controller = screen->controller;
    const Match *match = &controller->match;
    bool whole = files_has_extension(path, ".sgf");
    if (whole ? !game_file_save_tree(path, &match->tree, &controller->verdicts, failure)
              : !game_file_save(path, match_game(match), failure))
        return false;
    controller->storage = (Failure){0};
    game_screen_say(screen, "Saved as %s%s", name,
                    whole || match->tree.count == 1
                        ? ""
                        : ": only the line on the board. A name in .sgf keeps them all.");
    return true;
}

void action_save(GameScreen *screen) {
    char name[PATH_MAX / 2], path[PATH_MAX];
    struct tm now;
    bool annotated = screen->controller->match.tree.count > 1 || screen->controller->reviewing;
    strftime(name, sizeof name, annotated ? "othello-%Y%m%d-%H%M.sgf" : "othello-%Y%m%d-%H%M.ggf",
             localtime_r(&(time_t){time(NULL)}, &now));
    while (dialog_prompt("Save the game",
                         "A name in .sgf keeps the variations and the review, .ggf the clocks, and "
                         ".txt only the moves.",
                         name, sizeof name) &&
           *name) {
        const char *home = strncmp(name, "~/", 2) ? NULL : getenv("HOME");
        Failure failure = {0};
        /* "-" would be standard output, which is the screen. */
        snprintf(path, sizeof path, "%s%s",
                 home                ? home
                 : strcmp(name, "-") ? ""
                                     : "./",
                 name + !!home);
        bool allowed = game_file_may_save(path, &failure);
        if (allowed && !may_write(path))
            continue;
        if (allowed && save(screen, path, name, &failure))
            return;
        dialog_message("Cannot save", failure.message);
    }
}

/* The copy screen shows texts with nothing around them, so that a selection takes only the text. */
enum { MOVES, BOARD, RECORD, TEXTS, LEAVE = TEXTS };

typedef struct {
    Screen screen;
    const char *texts[TEXTS];
    const char *message;
} Copier;

static void draw_copier(void *state, Canvas canvas) {
    static const char *const names[] = {"1  The moves", "2  The board shown", "3  The game as GGF"};
    const Copier *copier = state;
    scene_draw_title(&canvas, " · copy");
    Canvas status = canvas_cut_bottom(&canvas, 1);
    text_fit(status, 1, 0, status.width - 2, ALIGN_LEFT, style_plain(COLOR_TEXT), copier->message);
    for (int i = 0; i < TEXTS; i++) {
        text_draw(canvas_cut_top(&canvas, 2), 0, 1, style_bold(COLOR_ACCENT), names[i]);
        canvas_cut_top(&canvas, text_wrap(canvas, style_plain(COLOR_BRIGHT), copier->texts[i]));
    }
}

static void handle_copier(void *state, const Event *event) {
    Copier *copier = state;
    copier->screen.done = event->action == LEAVE;
    if (event->action != NO_ACTION && event->action < TEXTS)
        copier->message = terminal_copy(copier->texts[event->action])
                              ? "Sent to the clipboard, if the terminal allows that."
                              : "This terminal has no clipboard: select the text, holding Shift.";
}

void action_copy(GameScreen *screen) {
    static const Binding bindings[] = {
        {{'1', 'y'}, MOVES, "copy moves", "Copy the moves"},
        {{'2'}, BOARD, "copy board", "Copy the board"},
        {{'3'}, RECORD, "copy GGF", "Copy the game as GGF"},
        {{'q', PRESS_ESCAPE, PRESS_ENTER}, LEAVE, "back", "Go back"},
    };
    const Game *game = match_game(&screen->controller->match);
    GameText moves = game_write_transcript(game), record = game_write_ggf(game);
    Snippet board = notation_board(&screen->controller->shown);
    Copier copier = {.screen = {.state = &copier,
                                .draw = draw_copier,
                                .handle = handle_copier,
                                .keys = {KEY_TABLE("Copy", bindings)}},
                     .texts = {moves.text, board.text, record.text},
                     .message =
                         "Press a number, or select the text with the mouse, holding Shift."};
    screen_run(&copier.screen);
}
