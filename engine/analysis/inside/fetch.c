/* Takes an inside from the trace if that has what is asked for, and else runs the launch again. */
#include "engine/analysis/inside/fetch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "engine/analysis/query/states.h"
#include "engine/run/inside.h"
#include "engine/trace/inside_store.h"
#include "engine/trace/log.h"
#include "graphs/snippet.h"

enum { STOP_CHECK_NANOSECONDS = 50000000 };
/* On a GPU, logging so many threads takes less than starting the program once more. */
enum { FEW_THREADS = 1 << 17 };

static bool stopped(const InsideQuery *query) {
    return query->stop && *query->stop;
}

InsideSource inside_source(const Timeline *timeline) {
    return (InsideSource){timeline_reader(timeline), timeline_job(timeline),
                          timeline_program(timeline)};
}

static FetchWay way_to_run(InsideSource source) {
    const Job *job = source.job;
    return source.program                              ? FETCH_PROGRAM
           : job && job_has_inside(job, &(Failure){0}) ? FETCH_BUILT_IN
                                                       : FETCH_NOTHING;
}

static void add_sentence(Inside *inside, const char **sentences, const char *sentence) {
    char *all = NULL;
    if (sentences_add(&all, *sentences) && sentences_add(&all, sentence))
        *sentences = arena_text(&((PackedInside *)inside)->arena, all);
    free(all);
}

/* ---- What is stored ---- */

/* ACCESS_STORE if the block stores to the byte, else ACCESS_ATOMIC, else ACCESS_LOAD. */
static AccessKind how_written(const BlockLog *log, Location cell) {
    AccessKind how = ACCESS_LOAD;
    for (const Request *request = log->requests; request < log->requests + log->request_count;
         request++) {
        bool writes = request->accesses && request->kind != ACCESS_LOAD &&
                      request->space == SPACE_GLOBAL && how != ACCESS_STORE;
        for (int i = 0; writes && i < __builtin_popcount(request->lanes); i++) {
            Location at = request->accesses[i].location;
            if (at.buffer == cell.buffer &&
                (uint64_t)cell.offset - (uint64_t)at.offset < request->bytes)
                how = request->kind;
        }
    }
    return how;
}

/* Other blocks may share in an atomic, so those are sought too if they can be. */
static bool has_writers(Inside *inside, const InsideQuery *query, bool may_run) {
    bool whole = inside->block_count == extent_count(inside->shape.grid);
    for (size_t i = 0; i < inside->block_count; i++)
        whole &= !((PackedInside *)inside)->logs[i].cut_short;
    for (size_t i = 0; !whole && i < inside->block_count && !stopped(query); i++) {
        const BlockLog *log = inside_block(inside, inside->blocks[i], &(Failure){0});
        AccessKind how = log ? how_written(log, query->cell) : ACCESS_STORE;
        if (how == ACCESS_STORE || (how == ACCESS_ATOMIC && !may_run))
            return true;
    }
    return whole;
}

static bool serves(Inside *inside, const InsideQuery *query, bool may_run) {
    const BlockChoice *choice = &query->blocks;
    if (query->by_cell)
        return has_writers(inside, query, may_run);
    if (choice->all)
        return inside->block_count == extent_count(inside->shape.grid);
    for (uint32_t i = 0; i < choice->count; i++) {
        size_t index = 0;
        while (index < inside->block_count && inside->blocks[index] != choice->blocks[i])
            index++;
        if (index == inside->block_count ||
            (may_run && choice->count == 1 && inside->block_count > 1 &&
             ((PackedInside *)inside)->logs[index].cut_short))
            return false;
    }
    return inside->block_count || (inside->finding_count && (!may_run || !inside->shape.grid.x));
}

/* NULL with no failure if the trace lacks what is asked for. */
static Inside *load_stored(InsideSource source, const InsideQuery *query, Failure *failure) {
    const TraceReader *reader = source.reader;
    Inside *inside = reader && inside_is_stored(reader, query->step)
                         ? inside_load(reader, query->step, failure)
                         : NULL;
    if (!inside || serves(inside, query, way_to_run(source) != FETCH_NOTHING))
        return inside;
    inside_free(inside);
    return NULL;
}

/* With the flags that shaped the run, so that it makes the same launches. */
static Snippet built_in_command(const TraceInfo *info, const char *blocks) {
    Job job = {algorithm_find(info->algorithm),
               .kernel = !strcmp(info->kernels, "tuned") ? KERNEL_TUNED : KERNEL_PLAIN};
    if (!job.algorithm || !job.algorithm->repeatable)
        return snippet_of("warpwalk record -o RUN.wwt --inside -- warpwalk solve --device gpu");
    const Frame *frame = &(Frame){.info = info};
    int64_t tile = frame_property(frame, "tile", 0), rows = frame_property(frame, "row_length", 0);
    Snippet words =
        snippet_of("warpwalk %s %s%s%s", job.algorithm->name, plain_word(info->title, "INPUT"),
                   job.kernel == KERNEL_TUNED ? " --kernel tuned" : "",
                   frame_property(frame, "reverse", 0) ? " --reverse" : "");
    if (tile || rows)
        words = snippet_of("%.200s --%s %" PRId64, words.text, tile ? "tile" : "rows",
                           tile ? tile : rows);
    const char *bug = "NAME";
    for (const Bug *own = job.algorithm->bugs; own && own->name; own++)
        bug = strcmp(info->source, image_source(own->image)) ? bug : own->name;
    if (!strcmp(info->kernels, BUG_KERNELS))
        words = snippet_of("%.200s --bug %s", words.text, bug);
    return job_has_inside(&job, &(Failure){0})
               ? snippet_of("%.200s --inside%s --trace RUN.wwt", words.text, blocks)
               : snippet_of("warpwalk record -o RUN.wwt --inside%s -- %.200s --device gpu", blocks,
                            words.text);
}

static void explain(const TraceReader *reader, const InsideQuery *query, int64_t launch,
                    bool stored, Failure *failure) {
    const TraceInfo *info = &reader->info->trace;
    const BlockChoice *choice = &query->blocks;
    bool all = query->by_cell || choice->all;
    Snippet blocks = snippet_of("%s", all ? " --blocks all" : "");
    for (uint32_t i = 0; !all && i < choice->count && i < 8; i++)
        blocks =
            snippet_of("%.200s%s%" PRIu32, blocks.text, i ? "," : " --blocks ", choice->blocks[i]);
    const char *lack = !stored              ? ""
                       : query->by_cell     ? " of a block that writes this cell"
                       : choice->count == 1 ? " of that block"
                                            : " of those blocks";
    Snippet command =
        trace_is_program(info)
            ? snippet_of("warpwalk record -o RUN.wwt --inside%s --launches %" PRId64 " -- %s",
                         blocks.text, launch, plain_word(info->title, "PROGRAM"))
            : built_in_command(info, blocks.text);
    failure_set(failure, STATUS_INPUT, "Launch %" PRId64 " has no log%s. To record one: %s", launch,
                lack, command.text);
}

/* ---- Running a program again ---- */

/* Records the setup's one launch. NULL on failure. */
static Recording *record_launch(const RecordSetup *setup, const InsideQuery *query,
                                Failure *failure) {
    struct timespec period = {0, STOP_CHECK_NANOSECONDS};
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    Recording *recording = recording_start(setup, failure);
    const RecordState *state = NULL;
    while (recording && !stopped(query) && !(state && (state->ended || state->recorded))) {
        state = recording_advance(recording, timer);
        (void)!read(timer, &(uint64_t){0}, sizeof(uint64_t));
    }
    close(timer);
    if (recording && state && state->recorded)
        return recording;
    if (state && state->failure.status)
        failure_set(failure, state->failure.status, "%s", state->failure.message);
    failure_set(failure, STATUS_INPUT, "%s",
                stopped(query) ? "stopped" : "run again, the program ended before that launch");
    recording_close(recording);
    return NULL;
}

/* The buffer that has the same part in the other run's launch, or else the same name. A tensor's
 * name may be changed by a later launch, which the second run does not reach. */
static const Buffer *twin_of(const Frame *own, int64_t id, const Frame *other) {
    const Call *calls[] = {&own->call, &other->call};
    const Buffer *buffer = frame_any_of(own, id), *twin = NULL;
    for (size_t i = 0; buffer && buffer->tensor && !twin &&
                       i < MIN(calls[0]->operand_count, calls[1]->operand_count);
         i++)
        if (calls[0]->operands[i].buffer == id)
            twin = frame_any_of(other, calls[1]->operands[i].buffer);
    for (size_t i = 0; buffer && buffer->tensor && !twin &&
                       i < MIN(calls[0]->argument_count, calls[1]->argument_count);
         i++)
        if (calls[0]->arguments[i].buffer == id)
            twin = frame_any_of(other, calls[1]->arguments[i].buffer);
    return twin || !buffer ? twin : frame_buffer_by_name(other, buffer->name);
}

/* Gives a buffer of the second run its id in the first. False unless it is known to hold the same.
 */
static bool translate(int64_t *id, const Frame *second, const Frame *first) {
    const Buffer *own = frame_any_of(second, *id), *twin = twin_of(second, *id, first);
    *id = twin ? twin->id : 0;
    return twin && state_same_bytes(own, twin);
}

static void fit_to_first_run(Inside *inside, const Frame *second, const Frame *first) {
    PackedInside *packed = (PackedInside *)inside;
    bool same = true;
    inside->step = first->number;
    for (size_t i = 0; i < packed->span_count; i++)
        same &= translate(&packed->spans[i].start.buffer, second, first);
    for (Finding *finding = (Finding *)inside->findings;
         finding < inside->findings + inside->finding_count; finding++)
        if (finding->space == SPACE_GLOBAL && finding->buffer_name)
            translate(&finding->location.buffer, second, first);
    if (!same)
        add_sentence(inside, &inside->unseen,
                     "This log is of a second run, whose values differ from the first's.");
}

/* `sought` becomes the second run's name for the buffer of the query's cell. */
static Inside *take_launch(const TraceReader *reader, const InsideQuery *query, const Frame *first,
                           Snippet *sought, Failure *failure) {
    Ledger ledger = 0;
    int64_t step = reader_find_launch(reader, first->launch_number);
    Snapshot *second = reader_load(reader, step, NULL, &ledger, failure);
    const Launch *launch = second ? &second->frame.launch : NULL;
    const char *notes = reader->info->trace.unseen;
    Inside *inside = NULL;
    if (launch && (strcmp(launch->kernel, first->launch.kernel) != 0 ||
                   memcmp(&launch->shape, &first->launch.shape, sizeof(Shape)) != 0))
        failure_set(failure, STATUS_INPUT,
                    "run again, the program made another launch %" PRId64
                    "; watch --inside logs each as it happens",
                    first->launch_number);
    else if (launch && !inside_is_stored(reader, step))
        failure_set(failure, STATUS_INPUT, "the inside of this launch cannot be seen%s%s",
                    notes ? ". " : "", notes ? notes : "");
    else if (launch && (inside = inside_load(reader, step, failure)))
        fit_to_first_run(inside, &second->frame, first);
    const Buffer *twin =
        inside && query->by_cell ? twin_of(first, query->cell.buffer, &second->frame) : NULL;
    if (twin)
        *sought = snippet_of("%s", twin->name);
    snapshot_release(second);
    return inside;
}

static Inside *run_program(const RecordSetup *setup, const InsideQuery *query, const Frame *first,
                           Snippet *sought, Failure *failure) {
    Recording *recording = record_launch(setup, query, failure);
    const TraceReader *reader = recording ? recording_reader(recording, failure) : NULL;
    Inside *inside = reader ? take_launch(reader, query, first, sought, failure) : NULL;
    recording_close(recording);
    return inside;
}

/* From 1, or 0. Any other buffer has its name from the start, and may be a part of what an argument
 * points into. */
static uint32_t argument_of_tensor(const Frame *frame, const Buffer *buffer) {
    for (uint32_t i = 0; buffer && buffer->tensor && i < frame->call.argument_count; i++)
        if (frame->call.arguments[i].buffer == buffer->id)
            return i + 1;
    return 0;
}

/* By cell a large launch takes two runs: one finds the blocks, and one logs them. A tensor that is
 * no argument, and had another name then, takes a third. */
static Inside *run_again(const RecordSetup *original, const InsideQuery *query, const Frame *first,
                         Failure *failure) {
    RecordSetup setup = *original;
    setup.path = setup.kernel_name = NULL;
    setup.launches = (LaunchRange){first->launch_number, first->launch_number};
    setup.max_size = 0;
    setup.inside = true;
    setup.blocks = query->blocks;
    setup.output = open("/dev/null", O_WRONLY | O_CLOEXEC);
    setup.silent = true;
    const Buffer *buffer = query->by_cell ? frame_any_of(first, query->cell.buffer) : NULL;
    Snippet sought = snippet_of("%s", buffer ? buffer->name : ""), renamed;
    Shape shape = first->launch.shape;
    if (buffer && first->info->gpu &&
        (double)extent_count(shape.grid) * (double)extent_count(shape.block) <= FEW_THREADS) {
        setup.blocks = (BlockChoice){.all = true};
        Inside *whole = run_program(&setup, query, first, &sought, failure);
        if (!whole || has_writers(whole, query, true)) {
            close(setup.output);
            return whole;
        }
        inside_free(whole);
    }
    setup.sought_buffer = buffer ? buffer->name : query->by_cell ? "" : NULL;
    setup.sought_offset = (uint64_t)query->cell.offset;
    setup.sought_argument = argument_of_tensor(first, buffer);
    Inside *inside = run_program(&setup, query, first, &sought, failure);
    if (inside && buffer && !inside->block_count && !setup.sought_argument &&
        strcmp(sought.text, buffer->name) != 0) {
        inside_free(inside);
        renamed = sought;
        setup.sought_buffer = renamed.text;
        inside = run_program(&setup, query, first, &sought, failure);
    }
    if (inside && query->by_cell && inside->block_count) {
        BlockChoice *choice = &setup.blocks;
        *choice = (BlockChoice){0};
        for (; choice->count < inside->block_count && choice->count < BLOCK_CHOICE_MAX;
             choice->count++)
            choice->blocks[choice->count] = inside->blocks[inside->block_count - 1 - choice->count];
        inside_free(inside);
        setup.sought_buffer = NULL;
        inside = run_program(&setup, query, first, &sought, failure);
    }
    close(setup.output);
    return inside;
}

/* ---- The choice between them ---- */

/* Whether the step is one that has an inside. Its buffers are not read. */
static bool is_kernel(const TraceReader *reader, int64_t step, int64_t *launch) {
    Frame frame = {.launch_number = step};
    bool kernel =
        step > 0 && (!reader || reader_peek(reader, step, &frame)) &&
        (!reader || !trace_is_program(&reader->info->trace) ||
         ((frame.kind == STEP_LAUNCH || frame.kind == STEP_FAULT) && frame.launch.shape.grid.x));
    *launch = frame.launch_number;
    return kernel;
}

FetchWay inside_source_way(InsideSource source, const InsideQuery *query) {
    Failure failure = {0};
    Inside *inside = load_stored(source, query, &failure);
    bool stored = inside || failure.status;
    inside_free(inside);
    return stored                                                 ? FETCH_STORED
           : is_kernel(source.reader, query->step, &(int64_t){0}) ? way_to_run(source)
                                                                  : FETCH_NOTHING;
}

Inside *inside_source_fetch(InsideSource source, const InsideQuery *query, Failure *failure) {
    const TraceReader *reader = source.reader;
    const RecordSetup *program = source.program;
    const Job *job = source.job;
    int64_t launch;
    Inside *inside = load_stored(source, query, failure);
    if (inside && !inside->block_count && inside->shape.grid.x && !query->by_cell) {
        Failure lack = {0};
        explain(reader, query, inside->launch, false, &lack);
        add_sentence(inside, &inside->left_out, lack.message);
    }
    if (inside || failure->status)
        return inside;
    if (!is_kernel(reader, query->step, &launch)) {
        failure_set(failure, STATUS_INPUT, "this step is no kernel's launch, so it has no inside");
    } else if (job) {
        inside = job_inside(job,
                            &(JobQuery){query->step, query->blocks, query->by_cell, query->cell,
                                        .stop = query->stop},
                            failure);
    } else if (program && query->may_run_program) {
        Ledger ledger = 0;
        Snapshot *first = reader_load(reader, query->step, NULL, &ledger, failure);
        inside = first ? run_again(program, query, &first->frame, failure) : NULL;
        if (inside)
            inside_take_sources(inside, reader);
        snapshot_release(first);
    } else {
        explain(reader, query, launch,
                inside_is_stored(reader, query->step) &&
                    (query->by_cell || query->blocks.all || query->blocks.count),
                failure);
    }
    return inside;
}

FetchWay inside_fetch_way(const Timeline *timeline, const InsideQuery *query) {
    return inside_source_way(inside_source(timeline), query);
}

Inside *inside_fetch(const Timeline *timeline, const InsideQuery *query, Failure *failure) {
    return inside_source_fetch(inside_source(timeline), query, failure);
}
