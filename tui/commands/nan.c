/* `nan`: where a program's first NaN or infinity came from. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/analysis/diff/checkpoints.h"
#include "engine/analysis/inside/findings.h"
#include "engine/analysis/nan/search.h"
#include "tui/canvas/text.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/cli/print.h"
#include "tui/commands/check.h"
#include "tui/commands/record.h"
#include "tui/widgets/words.h"

enum { SHOWN_OPERANDS = 4 };

static const char *const values[] = {"NaN", "inf", "-inf", "a number"};
static const char *const keys[] = {"nan", "inf", "-inf", "number"};

typedef struct {
    NanAnswer answer;
    const TraceReader *reader;
    const TraceInfo *info;
    bool ran;          /* the program was given */
    char notes[4096];  /* sentences, a line each */
    char unseen[8192]; /* those that stand in the way of a verdict */
} NanReport;

static Snippet step_title(StepKind kind, int64_t launch, const char *name, const char *note) {
    if (kind == STEP_LAUNCH || kind == STEP_FAULT)
        return snippet_of("launch %" PRId64 " (%.160s)", launch, name);
    if (kind == STEP_CHECKPOINT)
        return checkpoint_title(name, 0);
    if (kind == STEP_GAP || kind == STEP_START)
        return snippet_of("a step that was left out%s%.160s%s", *note ? " (" : "", note,
                          *note ? ")" : "");
    return snippet_of("%s %.100s %s launch %" PRId64, kind == STEP_HOST ? "the" : "a", name,
                      launch ? "after" : "before", launch ? launch : 1);
}

static Snippet link_title(const Link *link) {
    if (link->step_kind == STEP_CHECKPOINT)
        return checkpoint_title(link->name.text, link->occurrence > 1 ? link->occurrence : 0);
    return step_title(link->step_kind, link->launch, link->name.text, link->note.text);
}

static Snippet checked_text(const NanAnswer *answer) {
    Snippet launches = words_count((uint64_t)answer->recorded, "launch", "launches");
    Snippet checkpoints = words_count((uint64_t)answer->checkpoints, "checkpoint", "checkpoints");
    return !answer->checkpoints ? launches
           : !answer->recorded  ? checkpoints
                                : snippet_of("%.60s and %.60s", launches.text, checkpoints.text);
}

static Snippet headline(const NanReport *report) {
    const NanAnswer *answer = &report->answer;
    if (!answer->chain.count)
        return snippet_of(*report->unseen ? "No verdict after %.140s: not everything could be seen."
                          : *report->notes ? "No NaN or infinity that counts in %.140s."
                                           : "No NaN or infinity in %.140s.",
                          checked_text(answer).text);
    const Link *first = answer->chain.links, *origin = chain_origin(&answer->chain);
    bool probable = false;
    for (const Link *link = first; link <= origin; link++)
        probable |= link->probable;
    return snippet_of(
        "The first %s %s%s%s %.100s, %s %.70s.", first->kind == SPECIAL_NAN ? "NaN" : "infinity",
        probable ? "probably " : "", origin->step_kind == STEP_CHECKPOINT ? "shows" : "comes",
        origin->step_kind == STEP_CHECKPOINT                        ? " in"
        : first->kind == SPECIAL_NAN && origin->kind != SPECIAL_NAN ? " from an infinity in"
                                                                    : " from",
        link_title(origin).text, origin->index == SOME_CELL ? "in" : "at", origin->cell.text);
}

static void note_asides(NanReport *report) {
    static const char *const remarks[STANDING_KINDS] = {
        [STANDING_COUNTS] = ", earlier, which was not seen to lead to it.",
        [STANDING_GUESSED] =
            " if that holds floats, which is not known. Name it, or set its type in the viewer.",
        [STANDING_UNCLEAR] =
            ". Too few blocks have a log to tell whether it, or a later one, counts.",
        [STANDING_MEANT] = ", which is taken as meant.",
        [STANDING_UNUSED] = ", which nothing used.",
        [STANDING_SCRATCH] = ", an operator's workspace, which counts only if a tensor gets it."};
    for (Standing standing = 0; standing < STANDING_KINDS; standing++) {
        const Aside *aside = &report->answer.asides[standing];
        char line[1024] = "";
        if (!aside->exists)
            continue;
        SAY(line, "%s %s %s in %s%s\n",
            step_title(aside->step_kind, aside->launch, aside->name.text, "").text,
            aside->step_kind == STEP_CHECKPOINT ? "had" : "put", values[aside->kind],
            aside->cell.text,
            standing == STANDING_UNCLEAR && aside->step_kind == STEP_CHECKPOINT
                ? ", which may be a mask's, or a fault such as the logarithm of 0."
            : standing == STANDING_UNCLEAR && aside->summarised
                ? ". Summaries cannot tell whether it, or a later one, counts."
                : remarks[standing]);
        *line = (char)(*line - 'a' + 'A');
        if (standing == STANDING_GUESSED || standing == STANDING_UNCLEAR)
            SAY(report->unseen, "%s", line);
        else
            SAY(report->notes, "%s", line);
    }
}

static void note_unseen(NanReport *report, int64_t fault) {
    const NanAnswer *answer = &report->answer;
    const TraceInfo *info = report->info;
    if (info->unseen)
        SAY(report->unseen, "%s\n", info->unseen);
    if (answer->uncounted.step)
        SAY(report->unseen,
            "From launch %" PRId64 " on, %s has no count of NaNs and infinities. Name it, or "
            "choose launches with --launches.\n",
            answer->uncounted.launch ? answer->uncounted.launch : 1, answer->uncounted.buffer.text);
    if (!answer->launches && !answer->checkpoints)
        SAY(report->unseen, "The program made no launch and no checkpoint.\n");
    if (answer->recorded < answer->launches && (!fault || !answer->chain.count))
        SAY(report->unseen, "%s of %s %s.\n", text_count(answer->launches - answer->recorded).text,
            words_count((uint64_t)answer->launches, "launch", "launches").text,
            fault ? "failed or left out" : "left out");
    if (info->status && !answer->chain.count)
        SAY(report->unseen,
            "The program failed with status %d, and may not have done all its work.\n",
            info->status);
}

static bool lacks_log(const Link *link) {
    return link->has_inside && !link->writer.has_thread;
}

/* Empty unless running the program would tell more. */
static Snippet next_command(const NanReport *report) {
    const Chain *chain = &report->answer.chain;
    const Aside *unclear = &report->answer.asides[STANDING_UNCLEAR];
    bool more = unclear->exists && unclear->step_kind != STEP_CHECKPOINT;
    for (int i = 0; i < chain->count; i++)
        more |= lacks_log(&chain->links[i]);
    return more && !report->ran
               ? snippet_of("warpwalk nan -- %s", plain_word(report->info->title, "PROGRAM"))
               : (Snippet){""};
}

static Snippet operand_name(const NanReport *report, const Sighting *seen) {
    Buffer buffer = buffer_of(seen->name, seen->cell.type, seen->rows, seen->columns, NULL);
    Buffer shaped = buffer;
    Dimensions shape;
    if (seen->space == SPACE_GLOBAL &&
        reader_dimensions(report->reader, seen->cell.buffer, &shape) &&
        buffer_reshape(&shaped, &shape) && buffer_count(&shaped) == buffer_count(&buffer))
        buffer = shaped;
    return buffer_cell_name(&buffer, seen->cell.index);
}

/* Triton's and XLA's shared memory has no type, and a NaN there looks like a large integer. */
static Snippet operand_value(const Sighting *seen) {
    Buffer value = sighting_value(seen), as_float = value;
    as_float.type = ELEMENT_F32;
    if (buffer_unwritten(&value, 0))
        return snippet_of("%s (never written)", buffer_text(&value, 0).text);
    if (seen->space == SPACE_SHARED && value.type == ELEMENT_I32 &&
        (special_is_canonical(&as_float, 0) || seen->bits == INT32_MAX))
        return snippet_of("%s (%s as a float)", buffer_text(&value, 0).text,
                          buffer_text(&as_float, 0).text);
    return snippet_of("%s", buffer_text(&value, 0).text);
}

/* The latest loads, with those that are not finite first, and the range of the rest. */
static void print_operands(const NanReport *report, const Provenance *writer) {
    char line[2048] = "";
    int shown = 0;
    uint64_t rest = writer->unlisted;
    double low = INFINITY, high = -INFINITY;
    for (int finite = 0; finite < 2; finite++)
        for (const Sighting *seen = writer->operands;
             seen < writer->operands + writer->operand_count; seen++) {
            Buffer value = sighting_value(seen);
            double number = buffer_value(&value, 0);
            if ((special_of(number) == SPECIAL_NONE) != finite)
                continue;
            if (shown < SHOWN_OPERANDS) {
                SAY(line, "%s%s = %s", shown++ ? ", " : "", operand_name(report, seen).text,
                    operand_value(seen).text);
                continue;
            }
            rest++;
            low = fmin(low, number);
            high = fmax(high, number);
        }
    if (rest)
        SAY(line, "%s%s more", shown ? " and " : "", text_count((int64_t)rest).text);
    if (!writer->unlisted && low <= high)
        SAY(line, low < high ? ", from %g to %g" : ", each %g", low, high);
    SAY(line, "%s.", *line ? "" : "nothing");
    check_print_line("  It read ", line);
}

static void print_link(const NanReport *report, const Link *link, const Link *source) {
    const Provenance *writer = &link->writer;
    char line[1024] = "";
    SAY(line, "%s %s %s in %s", link_title(link).text,
        link->step_kind == STEP_CHECKPOINT ? "has" : "puts", values[link->kind], link->cell.text);
    *line = (char)(*line - 'a' + 'A');
    if (link->count > 1)
        SAY(line, " (%s of %s)", text_count((int64_t)link->count).text,
            words_count(link->size, "cell", "cells").text);
    SAY(line, "%s.", link->cause == CAUSE_MEANT ? ", which is taken as meant" : "");
    check_print_line("", line);
    check_print_caller(&link->caller);
    if (writer->has_thread) {
        *line = '\0';
        SAY(line, "Thread %s of block %s",
            finding_place_text(writer->thread, writer->shape.block).text,
            finding_place_text(writer->block, writer->shape.grid).text);
        if (writer->line)
            SAY(line, ", %s:%d%s%s", writer->file, writer->line, *writer->text ? ": " : "",
                writer->text);
        check_print_line("  ", line);
        print_operands(report, writer);
    } else if (lacks_log(link) && report->ran && writer->failure.status) {
        check_print_line("  ", writer->failure.message);
    }
    if (*link->caveat.text)
        check_print_line("  ", link->caveat.text);
    if (source && source->probable)
        check_print_line("  ",
                         snippet_of(writer->has_thread
                                        ? "Its warp read the %s in %.200s."
                                        : "It was given the %s in %.200s, and may have read it.",
                                    values[source->kind], source->cell.text)
                             .text);
    else if (link->cause == CAUSE_COMPUTED && link->has_inside && !writer->has_thread)
        check_print_line(
            "  ", "Nothing in the buffers that it was given explains it: the kernel made it.");
}

static void print_lines(const char *start, char *lines) {
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        check_print_line(start, line);
}

static void print_text(NanReport *report) {
    const Chain *chain = &report->answer.chain;
    Snippet command = next_command(report);
    check_print_line("", headline(report).text);
    if (chain->count)
        putchar('\n');
    for (int i = chain->count; i--;) {
        bool skips = chain->skipped && i == chain->count - 2;
        if (skips)
            printf("It passes through %s.\n",
                   words_count((uint64_t)chain->skipped, "more cell", "more cells").text);
        print_link(report, &chain->links[i],
                   i + 1 < chain->count && !skips ? &chain->links[i + 1] : NULL);
    }
    if (chain->count && (*report->notes || *report->unseen || *command.text))
        putchar('\n');
    print_lines("", report->notes);
    print_lines("Not seen: ", report->unseen);
    if (*command.text)
        check_print_line(
            chain->count && chain_origin(chain)->index == SOME_CELL
                ? "For the cell, and the kernel's line and thread, run this with the program's "
                  "arguments: "
                : "For the kernel's line and thread, run this with the program's arguments: ",
            command.text);
}

static json_t *operand_json(const NanReport *report, const Sighting *seen) {
    Buffer value = sighting_value(seen);
    double number = buffer_value(&value, 0);
    return json_pack("{so sI so ss so}", "buffer", line_text(seen->name), "index",
                     (json_int_t)seen->cell.index, "cell",
                     line_text(operand_name(report, seen).text), "space",
                     seen->space == SPACE_SHARED ? "shared" : "global", "value",
                     isfinite(number) ? json_real(number) : json_string(keys[special_of(number)]));
}

static json_t *link_json(const NanReport *report, const Link *link) {
    static const char *const causes[] = {"computed", "passed", "meant", "given", "unseen"};
    const Provenance *writer = &link->writer;
    bool launch = link->step_kind == STEP_LAUNCH, known = writer->has_thread;
    json_t *read = known ? json_array() : json_null();
    for (int i = 0; known && i < writer->operand_count; i++)
        json_array_append_new(read, operand_json(report, &writer->operands[i]));
    bool located = link->index != SOME_CELL;
    json_t *line = json_pack(
        "{ss ss sb ss so so so so so so so sI so so so so so sb so}", "value", keys[link->kind],
        "cause", causes[link->cause], "probable", link->probable, "step",
        step_kind_name(link->step_kind), "launch",
        launch ? json_integer(link->launch) : json_null(), "kernel",
        launch ? line_text(link->name.text) : json_null(), "checkpoint",
        link->step_kind == STEP_CHECKPOINT ? line_text(link->name.text) : json_null(), "occurrence",
        link->step_kind == STEP_CHECKPOINT ? json_integer(link->occurrence) : json_null(), "buffer",
        line_text(link->buffer.text), "index",
        located ? json_integer((json_int_t)link->index) : json_null(), "indices",
        located ? line_dimensions(&link->place) : json_null(), "cells", (json_int_t)link->count,
        "file", writer->line ? line_text(writer->file) : json_null(), "line",
        writer->line ? json_integer(writer->line) : json_null(), "block",
        check_place_json(known ? writer->block : UNKNOWN_INDEX, writer->shape.grid), "thread",
        check_place_json(known ? writer->thread : UNKNOWN_INDEX, writer->shape.block), "read", read,
        "run_again", link->run_again, "caveat",
        *link->caveat.text ? line_text(link->caveat.text) : json_null());
    json_object_update_new(line, line_caller(&link->caller));
    return line;
}

static void print_json(NanReport *report) {
    const Chain *chain = &report->answer.chain;
    Snippet command = next_command(report), message = headline(report);
    json_t *line = json_pack("{so}", "found",
                             chain->count      ? json_true()
                             : *report->unseen ? json_null()
                                               : json_false());
    json_t *links = json_array();
    if (chain->count)
        json_object_update_new(line, link_json(report, chain_origin(chain)));
    for (int i = chain->count; i--;)
        json_array_append_new(links, link_json(report, &chain->links[i]));
    json_object_update_new(line, json_pack("{so so so so so}", "chain", links, "message",
                                           line_text(message.text), "notes",
                                           line_sentences(report->notes), "unseen",
                                           line_sentences(report->unseen), "command",
                                           *command.text ? line_text(command.text) : json_null()));
    line_print(line, report->info->device, NULL);
}

static bool answer(const TraceReader *reader, const RecordSetup *program, bool json,
                   Failure *failure) {
    NanReport *report = calloc(1, sizeof *report);
    if (!report)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    report->info = &reader->info->trace;
    report->reader = reader;
    report->ran = program;
    if (nan_search(reader, program, &report->answer, failure)) {
        note_asides(report);
        note_unseen(report, reader_first_fault(reader));
        if (report->answer.chain.count)
            failure_set(failure, STATUS_NEGATIVE, "%s", "");
        else if (*report->unseen)
            failure_set(failure, STATUS_INPUT, "not everything could be seen");
        (json ? print_json : print_text)(report);
    }
    fflush(stdout);
    free(report);
    return !failure->status;
}

static bool answer_for_trace(const Options *options, Failure *failure) {
    const char *path = options->arguments[0];
    TraceReader reader = {0};
    if (options->given & ~FLAG(JSON))
        return fail(failure, STATUS_INPUT, "only --json applies to a saved run");
    bool done = reader_open(&reader, path, failure) &&
                (trace_is_program(&reader.info->trace) ||
                 fail(failure, STATUS_INPUT,
                      "%s is a run of a built-in algorithm, which computes no NaN", path)) &&
                reader_count_frames(&reader, NULL, NULL, failure) &&
                answer(&reader, NULL, options->json, failure);
    reader_close(&reader);
    return done;
}

bool command_nan(const Options *options, Failure *failure) {
    RecordSetup setup = options->record;
    const RecordState *state;
    if (!setup.words)
        return answer_for_trace(options, failure);
    Recording *recording = check_run_program(options, &setup, &state, failure);
    if (!recording)
        return false;
    const TraceReader *reader = state->refused ? NULL : recording_reader(recording, failure);
    bool done = reader && answer(reader, record_interruption() ? NULL : recording_setup(recording),
                                 options->json, failure);
    if (state->failure.status)
        done = fail(failure, STATUS_INPUT, "%s", state->failure.message);
    recording_close(recording);
    return done;
}
