/* The lock, and the order of messages around a step. */
#include "engine/record/library/steps.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "engine/record/library/inside.h"
#include "engine/record/library/link.h"
#include "engine/record/library/operators.h"
#include "engine/record/library/scope.h"
#include "engine/record/library/streams.h"
#include "engine/record/library/summaries.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool locked;
static StepCounts unrecorded;
static bool behind;   /* steps have been left out since memory was last read */
static bool finished; /* nothing more will be recorded */
/* Of the step under way. */
static RecorderAnswer answer;
static const RegionList *scope;

void steps_lock(void) {
    pthread_mutex_lock(&lock);
    locked = true;
    operator_share_aside();
}

void steps_unlock(void) {
    locked = false;
    pthread_mutex_unlock(&lock);
}

bool steps_locked(void) {
    return locked;
}

static void after_fork(void) {
    device_access = NULL;
    regions_after_fork();
    inside_after_fork();
    link_forget();
    steps_unlock();
}

__attribute__((constructor)) static void follow_forks(void) {
    pthread_atfork(steps_lock, steps_unlock, after_fork);
}

static void close_changes(Changes *changes) {
    finished |= !changes_close(changes);
}

static Changes settled_changes(ChangeCause cause) {
    Changes changes = {.message.cause = cause};
    changes.device_readable =
        device_access && device_access->settle(changes.message.error, sizeof changes.message.error);
    device_busy &= !changes.device_readable;
    return changes;
}

PendingStep *step_new(CallKind kind, const char *name) {
    static PendingStep step;
    step.begin = (BeginMessage){.kind = kind, .device = -1};
    step.name = name;
    step.argument_bytes = step.start = step.bytes = 0;
    step.boxes[0].address = step.boxes[1].address = 0;
    return &step;
}

void step_add_argument(PendingStep *step, const void *value, size_t bytes) {
    if (step->begin.argument_count == RECORD_MAX_ARGUMENTS ||
        bytes > RECORD_ARGUMENT_BYTES - step->argument_bytes)
        return;
    memcpy(step->arguments + step->argument_bytes, value, bytes);
    step->argument_bytes += bytes;
    step->sizes[step->begin.argument_count++] = (uint32_t)bytes;
}

void step_add_box(PendingStep *step, int end, uint64_t address, const size_t size[3],
                  const size_t pitch[2]) {
    Operand *box = &step->boxes[end];
    size_t flat = size[0] == 1;
    *box = (Operand){.address = size[0] && size[1] && size[2] ? address : 0, .type = ELEMENT_U8};
    snprintf(box->parameter, sizeof box->parameter, "%s", end ? "from" : "to");
    for (size_t i = flat; i < 3; box->rank++, i++) {
        box->sizes[box->rank] = (int64_t)size[i];
        box->strides[box->rank] = i < 2 ? (int64_t)pitch[i] : 1;
    }
}

bool step_begin(const PendingStep *step) {
    static char tail[RECORD_MAX_SYMBOL + 1 + sizeof step->sizes + sizeof step->arguments];
    bool of_device = step->begin.kind != CALL_HOST && step->begin.kind != CALL_CHECKPOINT;
    if (aside_depth && of_device) {
        inside_pass_over();
        unrecorded.aside++;
        device_busy = true;
        return false;
    }
    char *end = mempcpy(tail, step->name, strnlen(step->name, RECORD_MAX_SYMBOL));
    *end++ = '\0';
    end = mempcpy(end, step->sizes, step->begin.argument_count * sizeof *step->sizes);
    end = mempcpy(end, step->arguments, step->argument_bytes);
    /* An operator tells the types that the answer would, so the recorder can write meanwhile. */
    BeginMessage begin = step->begin;
    begin.hurried = link_may_hurry() && changes_summarising() && of_device && !begin.unseen &&
                    operator_current();
    link_send(MESSAGE_BEGIN, &begin, sizeof begin, tail, (size_t)(end - tail));
    answer = begin.hurried ? link_ask_ahead() : link_ask();
    if (begin.hurried)
        memset(answer.pointees, ELEMENT_TYPE_COUNT, sizeof answer.pointees);
    bool recorded = answer.verdict == VERDICT_RECORD;
    inside_judged(recorded);
    unrecorded.left_out += !recorded;
    device_busy |= !recorded;
    behind |= !recorded;
    finished = answer.verdict == VERDICT_SKIP_THE_REST;
    if (answer.summarise || (tensors_large() && !link_settings()->chosen))
        changes_start_summaries();
    if (of_device)
        scope_mark_used(step);
    if (recorded && of_device)
        operator_send();
    return recorded;
}

void step_take_as_fresh(Region *part) {
    part->fresh = true;
    part->made_after = unrecorded;
}

void step_fill(Region *part) {
    if (finished || !link_settings()->fill)
        return;
    Changes settled = device_busy ? settled_changes(CHANGED_IN_GAP) : (Changes){0};
    if (!device_busy)
        device_access->fill(part);
    else if (*settled.message.error)
        link_note("A launch that was left out failed: %s.", settled.message.error);
    if (part->buffer.marked && !aside_depth)
        step_take_as_fresh(part);
}

/* Among summaries, a part that holds only the marker needs no step to say so. What an autotuner's
 * trials have written in one is for the launch that they were trials of. */
static void look_first(Changes *changes, Region *region) {
    bool fresh = region->fresh && region->made_after.left_out == unrecorded.left_out;
    if (fresh && (changes_summarising() || !region->buffer.marked))
        return;
    if (fresh && region->made_after.aside != unrecorded.aside)
        changes_send_marker(changes, region);
    else
        changes_find(changes, region, 0, SIZE_MAX);
}

/* A kernel's signature may tell the type of a buffer that has a summary already. */
static void retype_summaries(void) {
    static RegionList news;
    for (size_t i = 0; i < scope->count; i++) {
        Region *region = scope->items[i];
        if (region->summarised && region->buffer.unnamed &&
            region->summary.type != summaries_type(region))
            region_list_add(&news, region);
    }
    if (!news.count)
        return;
    amendment_begin(0, &news);
    amendment_end();
}

/* Something may have written a tensor through a pointer that was not followed, and a copy must not
 * hand on what was never recorded. */
static bool is_source(const PendingStep *step, const Region *region) {
    return step->begin.kind == CALL_COPY && tensors_pooled() && region->buffer.key &&
           region->touched_in == inside_step() &&
           !(step->bytes && region_overlaps(region, step->start, step->bytes));
}

bool step_catch_up(const PendingStep *step, ChangesMessage *outcome) {
    Changes changes = settled_changes(behind ? CHANGED_IN_GAP : CHANGED_BY_HOST);
    memcpy(outcome->error, changes.message.error, sizeof outcome->error);
    scope = scope_of_step(step, &answer, changes.device_readable);
    retype_summaries();
    if (behind)
        scope_find_all(&changes);
    for (size_t i = 0; i < scope->count; i++) {
        Region *region = scope->items[i];
        if (region->kind != MEMORY_DEVICE || is_source(step, region))
            changes_find(&changes, region, 0, SIZE_MAX);
        else if (!region->buffer.key)
            look_first(&changes, region);
        else if (region->renamed)
            changes_announce(&changes, region);
    }
    close_changes(&changes);
    behind = false;
    return !*outcome->error;
}

/* With no patches, a launch is taken to use the first byte that each of its pointers leads to, and
 * to write it if that buffer changed. */
static void guess_touches(const PendingStep *step) {
    const char *argument = step->arguments;
    for (uint32_t i = 0; i < step->begin.argument_count; argument += step->sizes[i++])
        for (size_t at = 0; at + sizeof(uint64_t) <= step->sizes[i]; at += sizeof(uint64_t)) {
            uint64_t address;
            memcpy(&address, argument + at, sizeof address);
            for (size_t k = 0; address && k < scope->count; k++) {
                const Region *region = scope->items[k];
                bool writes = region->changed_to > address;
                if (!region->pool && region_overlaps(region, address, 1))
                    streams_touch(writes && region->changed_from > address ? region->changed_from
                                                                           : address,
                                  1, writes);
            }
        }
}

static void warn_of_streams(const PendingStep *pending) {
    static bool warned;
    const StreamStep *step = streams_current();
    if (warned || link_settings()->check || !step || step->step != inside_step())
        return;
    if (step->launch)
        guess_touches(pending);
    size_t count;
    bool all;
    const StreamStep *const *others = streams_unordered(&count, &all);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < others[i]->touch_count; j++)
            for (size_t k = 0; k < step->touch_count; k++) {
                Touch one = others[i]->touches[j], other = step->touches[k];
                const Region *region =
                    touches_clash(one, other)
                        ? regions_find(one.start > other.start ? one.start : other.start)
                        : NULL;
                if (!(warned = region))
                    continue;
                link_note("Two streams seem to use the same memory with nothing ordering them. "
                          "Recording runs launches one at a time, which may have hidden a stream "
                          "race: `warpwalk check` will tell.");
                return;
            }
}

void step_end(const PendingStep *step, const ChangesMessage *outcome) {
    Changes changes = {.message = *outcome, .device_readable = !*outcome->error};
    changes.message.cause = CHANGED_BY_STEP;
    changes_open(&changes);
    for (size_t i = 0; i < scope->count; i++) {
        Region *region = scope->items[i];
        uint64_t base = region->buffer.address;
        region->changed_to = 0;
        if (!step->bytes || (region->part && !region->buffer.key))
            changes_find(&changes, region, 0, SIZE_MAX);
        else if (region_overlaps(region, step->start, step->bytes))
            changes_find(&changes, region, step->start > base ? step->start - base : 0,
                         step->start + step->bytes - base);
    }
    close_changes(&changes);
    warn_of_streams(step);
}

void step_cancel(void) {
    link_send(MESSAGE_CANCEL, NULL, 0, NULL, 0);
    link_flush();
}

static bool begin_at(CallKind kind, const char *name, Caller caller) {
    bool recorded = step_begin(step_new(kind, name));
    const char *file = caller.file ? basename(caller.file) : NULL; /* folders are private */
    if (recorded && file)
        link_send(MESSAGE_CALLER, &caller.line, sizeof caller.line, file,
                  strnlen(file, RECORD_PATH_BYTES - 1));
    return recorded;
}

/* A host step that is left out is read all the same, or the next would be blamed for its changes.
 */
void step_of_host(const char *name, Caller caller, double seconds) {
    bool recorded = begin_at(CALL_HOST, name, caller);
    if (finished)
        return;
    Changes changes = settled_changes(recorded ? CHANGED_BY_STEP : CHANGED_IN_GAP);
    changes.message.seconds = seconds;
    if (recorded)
        changes_open(&changes);
    scope_find_all(&changes);
    close_changes(&changes);
    behind &= device_access && !changes.device_readable;
}

/* What launches that were left out have changed goes to their gap, and the rest to the checkpoint.
 * False if device memory cannot be read. */
static bool catch_up_for_checkpoint(void) {
    Changes gap = settled_changes(CHANGED_IN_GAP);
    if (*gap.message.error)
        link_note("A launch that was left out failed before a checkpoint: %s.", gap.message.error);
    if (behind)
        scope_find_all(&gap);
    close_changes(&gap);
    behind &= device_access && !gap.device_readable;
    return gap.device_readable;
}

void step_of_checkpoint(const char *name, Caller caller, const HostArray *arrays, size_t count) {
    Changes changes = {.message.cause = CHANGED_BY_STEP,
                       .send_members = count ? arrays_send_copies : arrays_send_named,
                       .arrays = arrays,
                       .array_count = count};
    if (!begin_at(CALL_CHECKPOINT, name, caller))
        return;
    changes.device_readable = !count && catch_up_for_checkpoint();
    changes_open(&changes);
    scope_find_all(&changes);
    close_changes(&changes);
}

void step_read_host(const char *name) {
    Changes changes = {.message.cause = CHANGED_AT_LAST};
    for (Region *region = regions; !finished && region; region = region->next)
        if (region->buffer.key && !strcmp(region->buffer.name, name))
            changes_find(&changes, region, 0, SIZE_MAX);
    close_changes(&changes);
}

void step_show_region(Region *region) {
    if (finished || (region->buffer.key && !region->renamed) || region->kind == MEMORY_DEVICE)
        return;
    Changes changes = region->context ? settled_changes(CHANGED_BY_HOST) : (Changes){0};
    changes_find(&changes, region, 0, SIZE_MAX);
    close_changes(&changes);
}
