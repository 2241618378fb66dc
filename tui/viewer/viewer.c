/* The viewer's keys, and the putting together of its screen. */
#include "tui/viewer/viewer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/files.h"
#include "tui/canvas/text.h"
#include "tui/cli/print.h"
#include "tui/term/screen.h"
#include "tui/viewer/chrome.h"
#include "tui/viewer/loading.h"
#include "tui/viewer/pair.h"
#include "tui/viewer/raw.h"
#include "tui/widgets/dialogs.h"

typedef enum {
    PLAY,
    NEXT,
    PREVIOUS,
    NEXT_ROUND,
    PREVIOUS_ROUND,
    FIRST,
    LAST,
    GO_TO,
    SLOWER,
    FASTER,
    BUFFERS,
    DETAILS,
    SWITCH_KERNELS,
    COMPARE_KERNELS,
    BACK,
    QUIT,
} Action;

static const Binding stepping_bindings[] = {
    {{' '}, PLAY, "play", "Play or pause"},
    {{'n', '.'}, NEXT, "step", "Next launch, previous launch"},
    {{'p', ','}, PREVIOUS, "step", NULL},
};

static const Binding other_bindings[] = {
    {{'t'}, SWITCH_KERNELS, "tuned", "Switch between plain and tuned kernels; compare them"},
    {{'T'}, COMPARE_KERNELS, "tuned", NULL},
    {{'['}, PREVIOUS_ROUND, "round", "Previous round, next round"},
    {{']'}, NEXT_ROUND, "round", NULL},
    {{'<'}, SLOWER, "speed", "Slower, faster"},
    {{'>'}, FASTER, "speed", NULL},
    {{'b'}, BUFFERS, "buffers", "Open a buffer raw"},
    {{PRESS_HOME}, FIRST, "ends", "The start, the end"},
    {{PRESS_END}, LAST, "ends", NULL},
    {{'g'}, GO_TO, "go to", "Go to a launch by its number"},
    {{'i'}, DETAILS, "details", "The caption in full, and notes on the input"},
    {{PRESS_ESCAPE}, BACK, NULL, "Give up a long seek, or leave a raw buffer"},
    {{'q'}, QUIT, "quit", "Quit"},
};

enum { STEPPING_TABLE, VIEW_TABLE, OTHER_TABLE };

struct Viewer {
    Screen screen;
    Pair *pair;
    const Session *session;
    Playback playback;
    void *raw_state;
    const View *view; /* the session's or the raw one */
    void *view_state;
    Caption caption;
    Canvas picture, track;
    double now; /* of the latest drawing or event: a window that is too small is not drawn */
};

static void show_view(Viewer *viewer, bool raw) {
    raw |= !viewer->session->view;
    viewer->view = raw ? &raw_view : viewer->session->view;
    viewer->view_state = raw ? viewer->raw_state : viewer->session->view_state;
    viewer->screen.keys[VIEW_TABLE] = viewer->view->keys;
    viewer->screen.about = viewer->view->about;
}

static void draw_notes(Canvas line, const Input *input) {
    if (!input->note_count) {
        text_draw(line, 0, 0, style_plain(COLOR_MUTED), "No kernel has run yet.");
        return;
    }
    char more[32];
    snprintf(more, sizeof more, input->note_count > 1 ? "  i: all %d notes" : "  i: details",
             input->note_count);
    text_draw(canvas_cut_right(&line, (int)strlen(more)), 0, 0, style_plain(COLOR_MUTED), more);
    text_fit(line, 0, 0, line.width, ALIGN_LEFT, style_plain(COLOR_WARNING), input->notes[0]);
}

static void draw_launch_line(const Viewer *viewer, Canvas line) {
    const Playback *playback = &viewer->playback;
    const Frame *frame = playback->state.frame;
    if (playback->state.busy && llabs(playback->state.reached - frame->number) > 1)
        text_print(line, 0, 0, style_plain(COLOR_WARNING), "Running: at launch %s. Esc gives up.",
                   text_count(playback->state.reached).text);
    else if (playback->undoing)
        text_print(line, 0, 0, style_plain(COLOR_MUTED), "Undoing %.200s", frame->launch.kernel);
    else if (frame->number)
        chrome_draw_launch(line, frame, viewer->caption.tally);
    else
        draw_notes(line, &viewer->session->input);
}

static void describe(Viewer *viewer, const Scene *scene) {
    const Session *session = viewer->session;
    Caption *caption = &viewer->caption;
    memset(caption, 0, sizeof *caption);
    if (session->view && viewer->view != session->view) {
        /* A raw buffer keeps the picture's account of the launch. */
        session->view->describe(session->view_state, scene, caption);
        caption->legend_count = 0;
        caption->cursor[0] = '\0';
    }
    viewer->view->describe(viewer->view_state, scene, caption);
}

void viewer_draw(Viewer *viewer, Canvas canvas, double now) {
    const Failure *failure = &viewer->playback.state.failure;
    Chrome chrome = chrome_arrange(canvas);
    viewer->now = now;
    Scene scene = playback_scene(&viewer->playback, viewer->now);
    viewer->picture = chrome.picture;
    viewer->view->draw(viewer->view_state, chrome.picture, &scene);
    describe(viewer, &scene);
    chrome_draw_title(chrome.title, scene.frame->info, viewer->caption.subject);
    chrome_draw_legend(chrome.legend, &viewer->caption);
    if (failure->status)
        text_wrap(chrome.step, style_bold(COLOR_BAD), failure->message);
    else
        chrome_draw_words(chrome.step, COLOR_TEXT, viewer->caption.step);
    chrome_draw_words(chrome.cursor, COLOR_ACCENT, viewer->caption.cursor);
    draw_launch_line(viewer, chrome.launch);
    viewer->track = chrome_draw_scrubber(chrome.scrubber, &viewer->playback, viewer->now);
}

static void draw(void *state, Canvas canvas) {
    viewer_draw(state, canvas, terminal_now());
}

bool viewer_ask_for_launch(int64_t *launch) {
    char text[24] = "", *end;
    if (!dialog_prompt("Go to launch", NULL, text, sizeof text) || !*text)
        return false;
    *launch = strtoll(text, &end, 10);
    bool valid = end != text && !end[strspn(end, " ")] && *launch >= 0;
    if (!valid)
        dialog_message("Go to launch", "Type a whole number: 0 is the start.");
    return valid;
}

static void ask_for_launch(Viewer *viewer) {
    int64_t launch;
    if (viewer_ask_for_launch(&launch))
        playback_seek(&viewer->playback, launch, terminal_now());
}

/* Row 0 is the picture, and the buffers follow. */
static void describe_buffer(void *context, int row, Choice *choice) {
    const Frame *frame = context;
    const Buffer *buffer = row ? raw_buffer_at(frame, (size_t)row - 1) : NULL;
    snprintf(choice->label, sizeof choice->label, "%s", buffer ? buffer->name : "The picture");
    if (buffer)
        snprintf(choice->detail, sizeof choice->detail, "%s%zu × %zu  %3s",
                 (size_t)row > frame->buffer_count ? "constant  " : "", buffer->rows,
                 buffer->columns, element_name(buffer->type));
}

static void choose_buffer(Viewer *viewer) {
    const Frame *frame = viewer->playback.state.frame;
    int rows = 1 + (int)(frame->buffer_count + frame->info->constant_count);
    int row =
        dialog_choose("Buffers", rows, viewer->view != &raw_view, describe_buffer, (void *)frame);
    if (row > 0)
        raw_select(viewer->raw_state, (size_t)row - 1);
    if (row >= 0)
        show_view(viewer, row > 0);
}

static void show_details(const Viewer *viewer) {
    const TraceInfo *info = viewer->playback.state.frame->info;
    const Input *input = &viewer->session->input;
    const Caption *caption = &viewer->caption;
    char text[8192];
    int length =
        snprintf(text, sizeof text, "%.200s: %s\n%.16s kernels on %.96s\n\n%s\n%s", info->title,
                 caption->subject, info->kernels, info->device, caption->step, caption->cursor);
    for (int i = 0; i < input->note_count && length < (int)sizeof text; i++)
        length += snprintf(text + length, sizeof text - length, "%sNote: %s", i ? "\n" : "\n\n",
                           input->notes[i]);
    dialog_message("Details", text);
}

static void act(Viewer *viewer, Action action, double now) {
    Playback *playback = &viewer->playback;
    switch (action) {
    case PLAY:
        playback_toggle(playback, now);
        break;
    case NEXT:
    case PREVIOUS:
        playback_step(playback, action == NEXT, now);
        break;
    case NEXT_ROUND:
    case PREVIOUS_ROUND:
        playback_step_round(playback, action == NEXT_ROUND, now);
        break;
    case FIRST:
    case LAST:
        playback_seek(playback, action == FIRST ? 0 : TIMELINE_END, now);
        break;
    case GO_TO:
        ask_for_launch(viewer);
        break;
    case SLOWER:
    case FASTER:
        playback_change_speed(playback, action == FASTER ? 1 : -1);
        break;
    case BUFFERS:
        choose_buffer(viewer);
        break;
    case DETAILS:
        show_details(viewer);
        break;
    case SWITCH_KERNELS:
        pair_switch(viewer->pair);
        viewer->screen.done = viewer->pair->shown != viewer->session;
        break;
    case COMPARE_KERNELS:
        pair_compare(viewer->pair);
        break;
    case BACK:
        if (playback->state.busy)
            playback_toggle(playback, now);
        else
            show_view(viewer, false);
        break;
    case QUIT:
        viewer->screen.done = true;
        break;
    }
}

static void handle_mouse(Viewer *viewer, const Event *event, const Scene *scene, double now) {
    Playback *playback = &viewer->playback;
    int x = event->x, y = event->y;
    if (canvas_locate(viewer->picture, &x, &y)) {
        if (viewer->view->click)
            viewer->view->click(viewer->view_state, scene, event->x, event->y);
        if (event->wheel)
            viewer->view->act(viewer->view_state, scene,
                              event->wheel < 0 ? VIEW_ZOOM_IN : VIEW_ZOOM_OUT);
    } else if (event->wheel) {
        playback_step(playback, event->wheel > 0, now);
    } else if (canvas_locate(viewer->track, &x, &y) && playback->state.total != TIMELINE_UNKNOWN) {
        double fraction = x / fmax(1, viewer->track.width - 1);
        playback_seek(playback, llround(fraction * (double)playback->state.total), now);
    }
}

static void handle(void *state, const Event *event) {
    Viewer *viewer = state;
    double now = viewer->now = terminal_now();
    Scene scene = playback_scene(&viewer->playback, now);
    if (event->kind == EVENT_WAKE)
        playback_update(&viewer->playback, now);
    else if (event->kind == EVENT_CLICK || event->kind == EVENT_WHEEL)
        handle_mouse(viewer, event, &scene, now);
    else if (event->action != NO_ACTION && event->table == VIEW_TABLE)
        viewer->view->act(viewer->view_state, &scene, event->action);
    else if (event->action != NO_ACTION)
        act(viewer, event->action, now);
}

static void wait_for_news(void *state, Wait *wait) {
    const Viewer *viewer = state;
    playback_wait(&viewer->playback, viewer->now, wait);
}

Viewer *viewer_create(const Session *session, Failure *failure) {
    if (session->failure.status) {
        failure_set(failure, session->failure.status, "%s", session->failure.message);
        return NULL;
    }
    Viewer *viewer = malloc(sizeof *viewer);
    void *raw_state = viewer ? raw_view.create(NULL) : NULL;
    if (!raw_state) {
        free(viewer);
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        return NULL;
    }
    *viewer = (Viewer){.screen = {.state = viewer,
                                  .draw = draw,
                                  .handle = handle,
                                  .wait = wait_for_news,
                                  .keys = {[STEPPING_TABLE] = KEY_TABLE(NULL, stepping_bindings),
                                           [OTHER_TABLE] = KEY_TABLE("The run", other_bindings)}},
                       .session = session,
                       .playback = playback_begin(session->timeline),
                       .raw_state = raw_state};
    show_view(viewer, false);
    return viewer;
}

void viewer_destroy(Viewer *viewer) {
    raw_view.destroy(viewer->raw_state);
    free(viewer);
}

Playback *viewer_playback(Viewer *viewer) {
    return &viewer->playback;
}

void viewer_show_buffer(Viewer *viewer, const char *name) {
    const Buffer *buffer;
    for (size_t i = 0; (buffer = raw_buffer_at(viewer->playback.state.frame, i)); i++)
        if (!strcmp(buffer->name, name))
            raw_select(viewer->raw_state, i);
    show_view(viewer, true);
}

static bool show(Pair *pair, Failure *failure) {
    Viewer *viewer = viewer_create(pair->shown, failure);
    if (!viewer)
        return false;
    viewer->pair = pair;
    screen_run(&viewer->screen);
    const Failure *last = &viewer->playback.state.failure;
    bool done = pair->shown != viewer->session || !last->status ||
                fail(failure, last->status, "%s", last->message);
    viewer_destroy(viewer);
    return done;
}

static bool show_until_left(Pair *pair, Failure *failure) {
    for (const Session *last = NULL; last != pair->shown;) {
        last = pair->shown;
        if (!show(pair, failure))
            return false;
    }
    return true;
}

/* Finds what would otherwise go wrong only once the screen is up, or when it is left. */
static bool check_request(const char *name, const char *trace, Failure *failure) {
    OutputFile file;
    if (name && !strcmp(name, "-") && isatty(STDIN_FILENO))
        return fail(failure, STATUS_INPUT, "'-' reads standard input: pipe something into it");
    if (trace && !files_create(trace, &file, failure))
        return false;
    if (trace)
        files_abandon(&file);
    return true;
}

bool viewer_run(const Options *options, const Algorithm *algorithm, const char *name,
                Failure *failure) {
    return viewer_run_with(show_until_left, options, algorithm, name, failure);
}

bool viewer_run_with(ViewerShow *show_runs, const Options *options, const Algorithm *algorithm,
                     const char *name, Failure *failure) {
    const char *trace = algorithm || options->record.words ? options->trace : NULL;
    if (!check_request(name, trace, failure) ||
        !terminal_open((TerminalOptions){options->ascii, options->no_mouse}, failure))
        return false;
    Pair pair = {.shown = session_start(options, algorithm, name, failure)};
    bool opened = pair.shown && loading_wait(pair.shown);
    bool done = opened ? show_runs(&pair, failure) : pair.shown != NULL;
    terminal_close();
    if (opened && done && trace) {
        if (!terminal_is_open())
            print_remark("Saving %s", trace);
        done = timeline_save(pair.shown->timeline, trace, failure);
    }
    pair_close(&pair);
    return done;
}
