/* What a step changed, made and freed, and what it was called with. */
#include "tui/panes/buffers/step_text.h"

#include <string.h>

#include "tui/canvas/text.h"
#include "tui/panes/buffers/steps.h"
#include "tui/panes/buffers/tensors.h"
#include "tui/view/chrome.h"
#include "tui/widgets/layout.h"
#include "tui/widgets/words.h"

enum { NAMED = 3, LONGEST_NAME = 16, LONGEST_TENSOR = 24, LONGEST_KERNEL = 28, OPENING_WIDTH = 56 };

/* It starts as zeros. */
typedef struct {
    Snippet first[NAMED];
    size_t count;
    bool counted; /* the first comes with a number of cells */
} Names;

static Snippet shortened(const char *name, int length) {
    Snippet start = words_start(name, length);
    return snippet_of("%s%s", start.text, name[strlen(start.text)] ? "…" : "");
}

static void add_text(Names *names, Snippet text, size_t cells) {
    if (names->count < NAMED)
        names->first[names->count] =
            cells ? snippet_of("%s of %s", words_count(cells, "cell", "cells").text, text.text)
                  : text;
    names->counted |= cells > 0;
    names->count++;
}

static void add_buffer(Names *names, const Buffer *buffer, size_t cells) {
    add_text(names,
             buffer->tensor ? words_middle(buffer->name, LONGEST_TENSOR)
                            : shortened(buffer->name, LONGEST_NAME),
             cells);
}

static void say_names(Caption *caption, const char *opening, const Names *names) {
    size_t shown = names->count > NAMED ? NAMED - 1 : names->count;
    for (size_t i = 0; i < shown; i++)
        SAY(caption->step, "%s%s",
            !i                      ? opening
            : i + 1 == names->count ? (names->counted ? ", and also " : " and ")
                                    : ", ",
            names->first[i].text);
    if (shown < names->count)
        SAY(caption->step, " and %zu more", names->count - shown);
    if (names->count)
        SAY(caption->step, ".");
}

static void say_note(Caption *caption, const char *note) {
    if (*note)
        SAY(caption->step, "%s%.200s%s", *caption->step ? " " : "", note,
            note[strlen(note) - 1] == '.' ? "" : ".");
}

/* Of the `unsure` buffers it is not known whether the step changed them. */
static void say_changes(const Frame *frame, const Names *changed, const Names *unsure,
                        Caption *caption) {
    static const char *const doers[STEP_KIND_COUNT] = {[STEP_COPY] = "The copy",
                                                       [STEP_MEMSET] = "The memset",
                                                       [STEP_HOST] = "The host",
                                                       [STEP_GAP] = " Meanwhile the program"};
    Snippet doer = doers[frame->kind] ? snippet_of("%s", doers[frame->kind])
                                      : shortened(*frame->call.operation
                                                      ? steps_operator_name(frame->call.operation)
                                                      : chrome_short_name(frame->launch.kernel),
                                                  LONGEST_KERNEL);
    say_names(caption, snippet_of("%s changed ", doer.text).text, changed);
    say_names(caption,
              changed->count ? " It may have written "
                             : snippet_of("%s may have written ", doer.text).text,
              unsure);
    if (changed->count || unsure->count || frame->kind == STEP_HOST || frame->kind == STEP_GAP)
        return;
    const Argument *from = frame->call.argument_count > 1 ? &frame->call.arguments[1] : NULL;
    if (frame->kind == STEP_COPY && from && from->buffer &&
        !strcmp(frame->launch.kernel, "copy to host"))
        SAY(caption->step, "The host read from %s.", words_middle(from->text, LONGEST_TENSOR).text);
    else
        SAY(caption->step, "%s changed nothing that was recorded.", doer.text);
}

static void say_checkpoint(const Frame *frame, const Names *changed, Caption *caption) {
    Names stored = {0}, lacking = {0};
    for (size_t i = 0; i < frame->call.argument_count; i++)
        add_text(frame->call.arguments[i].buffer ? &stored : &lacking,
                 shortened(frame->call.arguments[i].name, LONGEST_NAME), 0);
    SAY(caption->step, "Checkpoint %s%s", shortened(frame->launch.kernel, LONGEST_KERNEL).text,
        stored.count ? "" : " holds nothing.");
    say_names(caption, " holds ", &stored);
    say_names(caption, " Not stored: ", &lacking);
    say_names(caption, " Changed: ", changed);
}

/* A view that is not contiguous is what a kernel most often gets wrong. */
static void say_views(const Frame *frame, Caption *caption) {
    for (size_t i = 0, said = 0; i < frame->call.operand_count && said < 2; i++) {
        const TensorView *operand = &frame->call.operands[i];
        if (operand_is_contiguous(operand) || !*operand->name)
            continue;
        SAY(caption->step, "%s%s views %s.", *caption->step ? " " : "",
            shortened(operand->name, LONGEST_NAME).text, tensors_operand_text(frame, operand).text);
        said++;
    }
}

void step_text_of_step(const Scene *scene, const BufferList *buffer_list, size_t shown,
                       size_t cells, Caption *caption) {
    const Frame *frame = scene->frame, *before = scene->before;
    Names changed = {0}, unsure = {0}, made = {0}, freed = {0};
    const Buffer *buffer;
    if (shown < buffer_list->count && buffer_list->changed[shown])
        add_buffer(&changed, frame_listed(frame, shown),
                   frame->kind == STEP_CHECKPOINT ? 0 : cells);
    else if (shown < buffer_list->count && buffer_list->unsure[shown])
        add_buffer(&unsure, frame_listed(frame, shown), 0);
    for (size_t rank = 0; rank < buffer_list->count; rank++) {
        size_t place = buffer_list->order[rank];
        buffer = frame_listed(frame, place);
        if (place != shown && (buffer_list->changed[place] || buffer_list->unsure[place]))
            add_buffer(buffer_list->changed[place] ? &changed : &unsure, buffer, 0);
        if (buffer->id >= 0 && buffer_list_find(before, buffer->id) == BUFFER_LIST_NONE)
            add_buffer(&made, buffer, 0);
    }
    for (size_t place = 0; before && (buffer = frame_listed(before, place)); place++)
        if (buffer->id >= 0 && buffer_list_find(frame, buffer->id) == BUFFER_LIST_NONE)
            add_buffer(&freed, buffer, 0);
    if (frame->kind == STEP_START) {
        SAY(caption->step, "The program has yet to take its first step.");
        return;
    }
    if (frame->kind == STEP_CHECKPOINT) {
        say_checkpoint(frame, &changed, caption);
        return;
    }
    if (frame->kind == STEP_FAULT)
        SAY(caption->step,
            "%s failed:", shortened(chrome_short_name(frame->launch.kernel), LONGEST_KERNEL).text);
    else if (frame->kind == STEP_GAP)
        SAY(caption->step, "Steps were left out here%s", *frame->call.note ? ":" : ".");
    else
        say_changes(frame, &changed, &unsure, caption);
    say_note(caption, frame->call.note);
    if (frame->kind == STEP_FAULT)
        SAY(caption->step, " The buffers are from before it.");
    else if (frame->kind == STEP_GAP)
        say_changes(frame, &changed, &unsure, caption);
    say_views(frame, caption);
    say_names(caption, *caption->step ? " New: " : "New: ", &made);
    say_names(caption, *caption->step ? " Freed: " : "Freed: ", &freed);
}

void step_text_of_call(const Frame *frame, char *text, size_t size) {
    const Call *call = &frame->call;
    if (frame->number)
        words_append(text, size, "\n\n%.600s",
                     *call->signature ? call->signature : frame->launch.kernel);
    if (*call->file)
        words_append(text, size, ", at %.600s:%d", call->file, call->line);
    if (*call->operation)
        words_append(text, size, ", for %.200s", call->operation);
    for (size_t i = 0; i < call->operand_count; i++) {
        const TensorView *operand = &call->operands[i];
        words_append(text, size, "\n%.60s%s%s%s", operand->name,
                     *operand->name    ? " is "
                     : operand->output ? "The result is "
                                       : "",
                     tensors_operand_text(frame, operand).text, ".");
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        const Argument *argument = &call->arguments[i];
        words_append(text, size, "%s%s%s%.100s", i ? ", " : "\n", argument->name,
                     *argument->name ? " " : "",
                     frame->kind == STEP_CHECKPOINT ? steps_member_text(frame, argument).text
                                                    : argument->text);
    }
    if (frame->number && call->device >= 0)
        words_append(text, size, "\nDevice %d, stream %d, process %d, %s of dynamic shared memory.",
                     call->device, call->stream, call->process,
                     words_count((uint64_t)call->shared_bytes, "byte", "bytes").text);
    if (frame->info->notes)
        words_append(text, size, "\n\nNotes: %s", frame->info->notes);
}

void step_text_draw_opening(Canvas canvas, const Frame *frame) {
    static const char *const keys[][2] = {{"n", "goes to the next launch or checkpoint"},
                                          {"]", "to the next step, such as a copy"},
                                          {"u", "runs until a NaN appears, or a kernel"},
                                          {"Enter", "lists what changed a cell"}};
    enum { KEYS = sizeof keys / sizeof *keys };
    const char *notes = frame->info->notes ? frame->info->notes : "";
    Canvas inside = canvas_inset(text_panel(canvas, NULL, true), 1, 0);
    int width = min(inside.width, OPENING_WIDTH), rows = text_rows(inside, width, notes);
    Canvas page = canvas_centered(inside, width, 3 + KEYS + (rows ? rows + 1 : 0));
    text_fit(canvas_cut_top(&page, 1), 0, 0, width, ALIGN_LEFT, style_bold(COLOR_BRIGHT),
             frame->info->title);
    text_draw(canvas_cut_top(&page, 2), 0, 0, style_plain(COLOR_MUTED),
              frame->number ? "It has no buffers at this step." : "It has no buffers yet.");
    for (int i = 0; !canvas.surface->keyless && i < KEYS; i++) {
        Canvas line = canvas_cut_top(&page, 1 + (i == KEYS - 1));
        text_draw(line, 0, 0, style_bold(COLOR_ACCENT), keys[i][0]);
        text_draw(line, 7, 0, style_plain(COLOR_TEXT), keys[i][1]);
    }
    text_wrap(page, style_plain(COLOR_WARNING), notes);
}
