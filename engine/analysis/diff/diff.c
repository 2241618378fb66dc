/* Aligns two runs on their launches, across copies, gaps and faults. */
#include "engine/analysis/diff/diff.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "engine/analysis/diff/evidence.h"
#include "engine/analysis/diff/last_state.h"
#include "engine/analysis/inside/provenance.h"
#include "engine/base/files.h"
#include "engine/trace/inside_store.h"

/* The minimum: the few frames around the present one, however long the runs are. */
enum { HISTORY_BYTES = 1 };
#define PROGRESS_SECONDS 0.1

/* A difference that a later launch may clear: by writing cells that one run has not written yet, or
 * by showing that two buffers which were matched by their order are no partners. */
typedef struct Suspect {
    struct Suspect *next;
    Snippet names[SIDES]; /* of the buffers */
    bool by_order;
    Difference difference; /* of no kind once it is cleared */
} Suspect;

/* Dates a difference to the launch that is being compared, or to the runs' ends. */
static Difference placed(const Comparison *comparison, Difference found, bool at_end) {
    memcpy(found.kernels, comparison->result.difference.kernels, sizeof found.kernels);
    found.position = comparison->launch + 1;
    found.launch = found.position - at_end;
    found.moment = at_end ? MOMENT_AFTER : found.moment;
    return found;
}

static Suspect *find_suspect(const Comparison *comparison, const Partners *pair) {
    Suspect *suspect = comparison->suspects;
    while (suspect && (strcmp(suspect->names[0].text, pair->own[0]->name) != 0 ||
                       strcmp(suspect->names[1].text, pair->own[1]->name) != 0))
        suspect = suspect->next;
    return suspect;
}

static void suspect_pair(Comparison *comparison, const Partners *pair, bool by_order, bool at_end) {
    Suspect *suspect = find_suspect(comparison, pair);
    if (suspect && (suspect->by_order || at_end || !partners_changed(pair)))
        return;
    if (!suspect && (suspect = malloc(sizeof *suspect))) {
        *suspect = (Suspect){
            .next = comparison->suspects,
            .names = {snippet_of("%s", pair->own[0]->name), snippet_of("%s", pair->own[1]->name)}};
        comparison->suspects = suspect;
    }
    if ((comparison->coverage.exhausted |= !suspect) || !suspect)
        return;
    Partners strict = *pair;
    if (!by_order)
        strict.before[strict.buffers[0].marked] = NULL; /* so that no cell is a leftover */
    Survey survey = survey_partners(&strict, SCOPE_CAUSES);
    Difference found = {0};
    difference_add(&found, &strict, &survey, &comparison->options);
    suspect->by_order = by_order;
    suspect->difference = placed(comparison, found, at_end);
}

/* Drops the suspects that are cleared. The earliest of those that no launch can clear any more
 * replaces `found`. `whole` is false where cells may have been written unseen. */
static void judge_suspects(Comparison *comparison, const Frame *const frames[SIDES], bool at_end,
                           bool whole, Difference *found) {
    const Matching *matching = &comparison->coverage.matching;
    bool in_order = !matching->shifted && frame_members(frames[0]) == frame_members(frames[1]);
    for (Suspect **place = &comparison->suspects, *suspect; (suspect = *place);) {
        const Buffer *own[SIDES];
        bool cleared = !suspect->difference.kind || (!whole && !suspect->by_order);
        for (int side = 0; side < SIDES; side++)
            own[side] = frame_buffer_by_name(frames[side], suspect->names[side].text);
        for (int side = 0; side < SIDES; side++) {
            const Buffer *partner =
                own[side] ? matching_partner(matching, frames, side, own[side]) : NULL;
            cleared |= partner && partner != own[!side];
        }
        const BufferState *state = own[0] ? matching_state(matching, 0, own[0]->id) : NULL;
        bool due = at_end || !state || !own[1] ||
                   (suspect->by_order && (state->link == own[1]->id || (found->kind && in_order)));
        if (due && !cleared && (!found->kind || suspect->difference.position < found->position))
            *found = suspect->difference;
        if (due || cleared) {
            *place = suspect->next;
            free(suspect);
        } else {
            place = &suspect->next;
        }
    }
}

static Snippet moment_text(const Comparison *comparison, bool at_end) {
    return at_end ? snippet_of("at the end")
                  : snippet_of("in launch %" PRId64, comparison->launch + 1);
}

/* A recording need not know of a buffer that its launches leave alone. */
static bool is_known(Comparison *comparison, const Frame *const frames[SIDES], const Partners *pair,
                     bool at_end) {
    bool known[SIDES] = {state_is_known(pair->own[0]), state_is_known(pair->own[1])};
    for (int side = 0; side < SIDES; side++)
        if (!known[side] && !pair->scratch && buffer_bytes(pair->own[side]) &&
            (frame_touches(frames[side], pair->own[side]) ||
             (pair->was[!side] && state_changed(pair->was[!side], pair->own[!side]))))
            coverage_report_unknown(pair->own[side]->name, side,
                                    moment_text(comparison, at_end).text, &comparison->result);
    return known[0] && known[1];
}

static void compare_scratch(Comparison *comparison, const Partners *pair, bool at_end) {
    if (*comparison->result.scratch.text)
        return;
    Survey survey = survey_partners(pair, SCOPE_ALL);
    if (survey.differs || survey.doubtful)
        comparison->result.scratch =
            snippet_of("%.100s differs %.40s. It is an operator's workspace, which counts only if "
                       "a tensor differs.",
                       pair->own[0]->name, moment_text(comparison, at_end).text);
}

static void compare_pair(Comparison *comparison, const Partners *pair, bool at_end,
                         Difference *found) {
    /* Leftovers are counted anew each time. */
    if (!coverage_take(&comparison->coverage, pair) &&
        (pair->buffers[0].marked == pair->buffers[1].marked || !partners_stored(pair)))
        return;
    if (pair->scratch) {
        compare_scratch(comparison, pair, at_end);
        return;
    }
    BufferState *state = matching_state(&comparison->coverage.matching, 0, pair->own[0]->id);
    Survey survey = survey_partners(pair, SCOPE_CAUSES);
    Suspect *suspect = find_suspect(comparison, pair);
    if (!survey.differs && !partners_in_same_order(pair))
        diff_add_unseen(&comparison->result, SIDES,
                        snippet_of("%.100s has other strides in each run, so equal bytes are not "
                                   "equal cells. --end compares it index by index.",
                                   pair->own[0]->name));
    comparison->result.leftovers += survey.leftovers;
    if (suspect && !suspect->by_order && !survey.leftovers)
        suspect->difference.kind = DIFFERENCE_NONE;
    if (survey.tolerated.cells)
        diff_add_tolerated(&comparison->result, pair, &survey,
                           moment_text(comparison, at_end).text);
    if (survey.doubtful &&
        diff_add_doubt(&comparison->result, pair, &survey, moment_text(comparison, at_end).text))
        comparison->result.doubt = placed(comparison, comparison->result.doubt, at_end);
    bool by_order = state && pair->own[0]->unnamed && pair->own[1]->unnamed &&
                    name_is_counted(pair->own[0]->name) && state->link != pair->own[1]->id &&
                    !partners_changed(pair) && !at_end;
    if (survey.differs ? by_order : survey.leftovers)
        suspect_pair(comparison, pair, survey.differs, at_end);
    else
        difference_add(found, pair, &survey, &comparison->options);
    for (int side = 0; side < SIDES && survey.differs && by_order; side++) /* not yet compared */
        matching_state(&comparison->coverage.matching, side, pair->own[side]->id)->dirty = true;
    if (state && pair->guessed && !survey.differs && !survey.leftovers && !pair->tolerance.integers)
        state->tolerated |= survey.unlike;
}

/* Of frames that have been matched. `finished` is for two runs that were seen to end well. */
static Difference compare_buffers(Comparison *comparison, const Frame *const frames[SIDES],
                                  bool at_end, bool finished) {
    Coverage *coverage = &comparison->coverage;
    Difference copies = {0}, found = {0};
    Partners pair;
    bool paired = false;
    coverage_check_copies(coverage, frames, finished, &copies);
    comparison->result.leftovers = 0;
    const Buffer *own;
    for (size_t i = 0; (own = frame_listed(frames[0], i)); i++)
        if (partners_find(&coverage->matching, frames, own, &comparison->options, &pair) &&
            partners_selected(&pair, &comparison->options) &&
            is_known(comparison, frames, &pair, at_end)) {
            compare_pair(comparison, &pair, at_end, &found);
            paired = true;
        }
    coverage->paired |= paired;
    coverage_miss_the_rest(coverage, frames, &comparison->options);
    found =
        placed(comparison, copies.kind && found.moment != MOMENT_BEFORE ? copies : found, at_end);
    judge_suspects(comparison, frames, at_end, !at_end || finished, &found);
    return found;
}

/* Keeps the first difference. Another kernel's name is one unless cells or a fault tell more. */
static void conclude(Comparison *comparison, const Frame *const frames[SIDES], Difference found) {
    DiffResult *result = &comparison->result;
    const Mismatch *kernels = &comparison->kernels;
    bool telling = found.kind && found.kind < DIFFERENCE_KERNEL;
    if (kernels->launch && !telling)
        found = (Difference){.kind = DIFFERENCE_KERNEL,
                             .launch = kernels->launch,
                             .position = kernels->launch,
                             .kernels = {kernels->sides[0], kernels->sides[1]}};
    found.kernel_mismatch = *kernels;
    if (!found.call_mismatch.launch)
        found.call_mismatch = comparison->calls;
    result->difference = found;
    if (found.unwritten[0] || found.unwritten[1])
        result->leftovers = 0; /* they may be these very cells */
    coverage_report(&comparison->coverage, frames, &comparison->options, result);
    comparison->over = !comparison->listener.varied || !found.kind;
}

static bool is_argument(const Frame *frame, const Buffer *buffer) {
    for (size_t i = 0; i < frame->call.operand_count; i++)
        if (!buffer || frame->call.operands[i].buffer == buffer->id)
            return true;
    for (size_t i = 0; i < frame->call.argument_count; i++) {
        const Buffer *given;
        for (int n = 0; (given = argument_buffer(frame, &frame->call.arguments[i], n)); n++)
            if (!buffer || given == buffer)
                return true;
    }
    return false;
}

static bool differed_before(const Partners *pair) {
    Partners earlier = *pair;
    for (int side = 0; side < SIDES; side++)
        if (!(earlier.buffers[side].data = pair->before[side]))
            return pair->was[side] && !(pair->was[side]->data && pair->own[side]->data) &&
                   evidence_before(pair) > EVIDENCE_LACKING;
    return !partners_comparable(pair) ||
           partners_next_differing(&earlier, 0) < buffer_count(&pair->buffers[0]);
}

/* A launch's inputs are the buffers among its arguments, or all if it has none there. */
static void tell_variation(Comparison *comparison, const Frame *const frames[SIDES],
                           bool called_alike) {
    const Matching *matching = &comparison->coverage.matching;
    const DiffOptions *options = &comparison->options;
    Difference fresh = {0}, again = {0}; /* in buffers that were equal, and in the others */
    Partners pair;
    const Buffer *own;
    for (size_t i = 0; (own = frame_listed(frames[0], i)); i++)
        if (partners_find(matching, frames, own, options, &pair) && !pair.scratch &&
            partners_changed(&pair) && partners_selected(&pair, options)) {
            Survey survey = survey_partners(&pair, SCOPE_EFFECTS);
            difference_add(survey.differs && differed_before(&pair) ? &again : &fresh, &pair,
                           &survey, options);
        }
    if (!fresh.kind && !again.kind)
        return;
    bool known = is_argument(frames[0], NULL);
    LaunchInputs inputs = fresh.kind && called_alike ? INPUTS_EQUAL : INPUTS_DIFFER;
    for (size_t i = 0; inputs == INPUTS_EQUAL && (own = frame_listed(frames[0], i)); i++)
        if (partners_find(matching, frames, own, options, &pair) && !pair.scratch &&
            (!known || is_argument(frames[0], pair.own[0])) && differed_before(&pair))
            inputs = known ? INPUTS_DIFFER : INPUTS_UNKNOWN;
    Difference found = placed(comparison, fresh.kind ? fresh : again, false);
    found.kernels[0] = found.kernels[1] = snippet_of("%s", frames[0]->launch.kernel);
    found.callers[0] = caller_of(frames[0]);
    comparison->listener.varied(comparison->listener.context, &found, inputs);
}

/* A built-in algorithm's frame 0 is its input. A program has put nothing there. */
static Difference compare_inputs(Comparison *comparison, const Frame *const frames[SIDES]) {
    const Frame *inputs[SIDES] = {frames[0]->previous, frames[1]->previous};
    for (int side = 0; side < SIDES; side++)
        if (!inputs[side] || inputs[side]->number || trace_is_program(inputs[side]->info))
            return (Difference){0};
    Difference found = placed(
        comparison,
        difference_between(&comparison->coverage.matching, inputs, &comparison->options), false);
    found.moment = MOMENT_BEFORE;
    found.position = 0;
    return found;
}

static Difference compare_faults(const Comparison *comparison, const Frame *const frames[SIDES]) {
    Difference found = {0};
    for (int side = 0; side < SIDES; side++)
        if (frames[side]->kind == STEP_FAULT)
            found.details[side] =
                snippet_of("%s", *frames[side]->call.note ? frames[side]->call.note : "an error");
    if (!faults_alike(found.details[0].text, found.details[1].text))
        found.kind = DIFFERENCE_FAULT;
    return placed(comparison, found, false);
}

static void compare_launch(Comparison *comparison, const Frame *const frames[SIDES]) {
    Mismatch mismatch = mismatch_between(&comparison->coverage.matching, frames);
    bool renamed = mismatch.launch && !strcmp(mismatch.what, "kernel");
    if (comparison->listener.varied && !renamed)
        tell_variation(comparison, frames, !mismatch.launch);
    if (comparison->result.difference.kind) {
        comparison->over = renamed;
        comparison->launch++;
        return;
    }
    Mismatch *first = renamed ? &comparison->kernels : &comparison->calls;
    if (!first->launch && !comparison->kernels.launch)
        *first = mismatch;
    comparison->result.compared++;
    if (renamed && strcmp(frames[0]->info->algorithm, frames[1]->info->algorithm) != 0) {
        conclude(comparison, frames, (Difference){0});
        return;
    }
    Difference found = compare_faults(comparison, frames);
    if (!found.kind)
        found = compare_inputs(comparison, frames);
    if (!found.kind)
        found = compare_buffers(comparison, frames, false, false);
    if (!renamed && found.launch == mismatch.launch)
        found.call_mismatch = mismatch;
    if (found.kind)
        conclude(comparison, frames, found);
    comparison->launch += !comparison->over;
}

/* Copies and the host may change buffers after the last launch. */
static void compare_ends(Comparison *comparison, const Frame *const frames[SIDES]) {
    int shorter = frames[1]->launch_number < frames[0]->launch_number;
    bool level = frames[0]->launch_number == frames[1]->launch_number, seen = level, well = true;
    for (int side = 0; side < SIDES; side++) {
        seen &= frames[side]->kind != STEP_GAP && !frames[side]->info->cut_short;
        well &= !frames[side]->info->status && !frames[side]->info->cut_short;
    }
    Difference found = {0};
    if (seen)
        found = compare_buffers(comparison, frames, true, well);
    else
        judge_suspects(comparison, frames, true, level && well, &found);
    if (!found.kind && !level && !coverage_may_lack_launches(frames[shorter]))
        found = placed(comparison, (Difference){.kind = DIFFERENCE_LENGTH}, false);
    if (!found.kind && (found = difference_of_outcomes(frames[0]->info, frames[1]->info)).kind)
        found = placed(comparison, found, true);
    conclude(comparison, frames, found);
}

static void compare(Comparison *comparison, const Frame *const frames[SIDES]) {
    DiffResult *result = &comparison->result;
    int64_t launch = comparison->launch + 1, gap_end = INT64_MIN;
    bool ended = false, found = result->difference.kind;
    for (int side = 0; side < SIDES; side++) {
        const Frame *frame = frames[side];
        bool lacks = frame->launch_number < launch;
        ended |= lacks;
        result->devices[side] = snippet_of("%s", frame->info->device);
        if (!found && (!lacks || frame->launch_number < frames[!side]->launch_number))
            result->difference.kernels[side] = snippet_of("%s", lacks ? "" : frame->launch.kernel);
        if (frame->kind == STEP_GAP)
            gap_end = MAX(gap_end, frame->launch_number);
    }
    if (ended) {
        if (!found)
            compare_ends(comparison, frames);
        comparison->over = true;
    } else if (gap_end >= launch) {
        for (Suspect *suspect = comparison->suspects; suspect; suspect = suspect->next)
            if (!suspect->by_order)
                suspect->difference.kind = DIFFERENCE_NONE;
        result->left_out += found ? 0 : gap_end - comparison->launch;
        comparison->launch = gap_end;
        comparison->leaping = true;
    } else {
        compare_launch(comparison, frames);
    }
}

static void compare_checkpoint(Comparison *comparison, const Frame *const frames[SIDES]) {
    const Checkpoints *checkpoints = &comparison->checkpoints;
    DiffResult *result = &comparison->result;
    bool ended = (size_t)comparison->launch == checkpoints->count;
    if (ended) {
        result->difference = difference_of_outcomes(frames[0]->info, frames[1]->info);
        result->difference.moment = MOMENT_AFTER;
    } else {
        comparison->coverage.paired |= checkpoint_compare(&checkpoints->pairs[comparison->launch],
                                                          &comparison->coverage.matching, frames,
                                                          &comparison->options, result);
    }
    result->difference.launch = frames[0]->launch_number;
    result->difference.position = comparison->launch + 1;
    comparison->over = ended || result->difference.kind;
    comparison->launch += !comparison->over;
    if (ended && !comparison->coverage.paired)
        diff_add_unseen(result, SIDES,
                        snippet_of("The runs' checkpoints have no array in common."));
    for (int side = 0; comparison->over && side < SIDES; side++) {
        result->devices[side] = snippet_of("%s", frames[side]->info->device);
        const TraceReader *reader = timeline_reader(comparison->timelines[side]);
        result->launched |= reader_launches(reader) > 0;
        if (!ended && reader_shares_checkpoint(reader, frames[side]->launch.kernel))
            result->remark = snippet_of("Several processes make this checkpoint, maybe in another "
                                        "order each time. Give each its own name for it.");
        coverage_report_run(frames[side]->info, side, &comparison->options, result);
    }
}

static bool at_checkpoints(const Comparison *comparison) {
    return comparison->result.mode == DIFF_CHECKPOINTS;
}

int64_t comparison_step(const Comparison *comparison, int side, int64_t launch) {
    if (!at_checkpoints(comparison))
        return timeline_find_launch(comparison->timelines[side], launch);
    launch = MIN(launch, (int64_t)comparison->checkpoints.count);
    return launch > 0 ? comparison->checkpoints.pairs[launch - 1].steps[side] : 0;
}

int64_t comparison_reached(const Comparison *comparison, const Frame *const frames[SIDES]) {
    if (!at_checkpoints(comparison))
        return MAX(frames[0]->launch_number, frames[1]->launch_number);
    size_t passed = 0;
    while (passed < comparison->checkpoints.count &&
           comparison->checkpoints.pairs[passed].steps[0] <= frames[0]->number)
        passed++;
    return (int64_t)passed;
}

int64_t comparison_length(const Comparison *comparison, int64_t launches) {
    return at_checkpoints(comparison) ? (int64_t)comparison->checkpoints.count : launches;
}

/* Settles what is to be compared, and reads ahead in the runs that are stored. */
static bool prepare(Comparison *comparison, Failure *failure) {
    const TraceReader *readers[SIDES];
    const DiffOptions *options = &comparison->options;
    Matching *matching = &comparison->coverage.matching;
    DiffResult *result = &comparison->result;
    matching->at_checkpoints = options->mode != DIFF_LAUNCHES;
    for (int side = 0; side < SIDES; side++) {
        const Timeline *timeline = comparison->timelines[side];
        readers[side] =
            timeline_job(timeline) || timeline_program(timeline) ? NULL : timeline_reader(timeline);
        matching->at_checkpoints &= readers[side] && reader_next_checkpoint(readers[side], 0) >= 0;
    }
    result->mode = matching->at_checkpoints ? DIFF_CHECKPOINTS : DIFF_LAUNCHES;
    result->tolerant = options->tolerance.absolute + options->tolerance.relative > 0;
    return matching_prepare(matching, readers, failure) &&
           (options->mode == DIFF_LAUNCHES ||
            checkpoints_pair(&comparison->checkpoints, matching->runs, options, result) ||
            fail(failure, STATUS_SYSTEM, "out of memory"));
}

/* Heads for the next launch step by step, which is what a timeline reads ahead for. */
static TimelineState approach(Comparison *comparison, int side) {
    Timeline *timeline = comparison->timelines[side];
    int64_t *target = &comparison->targets[side], launch = comparison->launch + 1;
    if (!comparison->seeking) {
        if (comparison->leaping || at_checkpoints(comparison))
            *target = comparison_step(comparison, side, launch);
        timeline_seek(timeline, *target);
    }
    if (at_checkpoints(comparison))
        return timeline_poll(timeline);
    for (;; timeline_seek(timeline, ++*target)) {
        TimelineState state = timeline_poll(timeline);
        if (state.busy || state.failure.status)
            return state;
        coverage_follow(&comparison->coverage, side, state.frame, &comparison->options);
        if (state.frame->launch_number >= launch || state.frame->number < *target)
            return state;
    }
}

/* Compares the next launch, if both its frames are ready. */
static bool advance(Comparison *comparison, Failure *failure) {
    TimelineState states[SIDES] = {approach(comparison, 0), approach(comparison, 1)};
    const Frame *frames[SIDES] = {states[0].frame, states[1].frame};
    const Failure *cause = &states[!states[0].failure.status].failure;
    Coverage *coverage = &comparison->coverage;
    comparison->leaping = false;
    comparison->seeking = !cause->status && (states[0].busy || states[1].busy);
    if (cause->status)
        return fail(failure, cause->status, "%s", cause->message);
    if (comparison->seeking)
        return true;
    if (!comparison->options.readings)
        comparison->options.readings = readings_load(frames[0]->info);
    if (!(coverage->exhausted |= !matching_update(&coverage->matching, frames)))
        (at_checkpoints(comparison) ? compare_checkpoint : compare)(comparison, frames);
    return !coverage->exhausted || fail(failure, STATUS_SYSTEM, "out of memory");
}

bool comparison_run(Comparison *comparison, int64_t launch, double seconds, Failure *failure) {
    struct pollfd news[SIDES] = {{timeline_descriptor(comparison->timelines[0]), POLLIN, 0},
                                 {timeline_descriptor(comparison->timelines[1]), POLLIN, 0}};
    if (!comparison->result.mode && !prepare(comparison, failure))
        return false;
    for (double end = omp_get_wtime() + seconds;
         !comparison->over && comparison->launch < launch && omp_get_wtime() < end;) {
        if (!advance(comparison, failure))
            return false;
        if (comparison->seeking)
            poll(news, SIDES, isinf(seconds) ? -1 : (int)(seconds * 1000));
    }
    return true;
}

void comparison_end(Comparison *comparison) {
    readings_free(comparison->options.readings);
    coverage_free(&comparison->coverage);
    free(comparison->checkpoints.pairs);
    for (Suspect *suspect; (suspect = comparison->suspects); free(suspect))
        comparison->suspects = suspect->next;
}

static bool run_to_end(Comparison *comparison, Failure *failure) {
    int64_t launches = timeline_poll(comparison->timelines[0]).launches;
    while (comparison_run(comparison, TIMELINE_END, PROGRESS_SECONDS, failure) && !comparison->over)
        if (comparison->listener.progress)
            comparison->listener.progress(fmin(
                (double)comparison->launch / ((double)comparison_length(comparison, launches) + 1),
                1));
    return !failure->status;
}

static CellWriter find_writer(Timeline *timeline, const Difference *difference, int side) {
    bool in_launch = difference->moment == MOMENT_LAUNCH;
    int64_t step =
        in_launch ? timeline_find_launch(timeline, difference->launch) : difference->steps[side];
    const TraceReader *reader = timeline_reader(timeline);
    const Frame *frame = timeline_wait(timeline).frame;
    Tracer *tracer =
        frame && step != TIMELINE_END &&
                (in_launch ? inside_is_stored(reader, step) : !difference->unwritten[side])
            ? tracer_create(timeline, NULL, frame)
            : NULL;
    if (!tracer)
        return (CellWriter){0};
    Provenance found = {.asked = {.cell = {difference->ids[side], difference->types[side],
                                           difference->indexes[side]},
                                  .bits = difference->bits[side],
                                  .step = step},
                        .has_step = in_launch,
                        .change = {step, difference->launch, .kind = STEP_LAUNCH}};
    if (!in_launch)
        tracer_advance(tracer, &found, false);
    bool logged = !found.done && inside_is_stored(reader, found.change.number);
    if (logged)
        tracer_advance(tracer, &found, false);
    tracer_destroy(tracer);
    StepKind kind = found.change.kind;
    bool dated = !in_launch && found.has_step &&
                 (kind == STEP_LAUNCH || kind == STEP_COPY || kind == STEP_MEMSET);
    return (CellWriter){.launch = dated && kind == STEP_LAUNCH ? found.change.launch_number : 0,
                        .step = snippet_of("%s", dated ? found.change.name : ""),
                        .caller =
                            dated ? caller_at(reader, found.change.number) : (Caller){.line = 0},
                        .known = found.has_thread,
                        .block = found.block,
                        .thread = found.thread,
                        .shape = found.shape,
                        .line = found.line,
                        .file = snippet_of("%s", found.file),
                        .text = snippet_of("%s", found.text),
                        .lack = snippet_of("%s", logged ? found.failure.message : "")};
}

/* The step that last changed any of a buffer, up to this one. */
static CellWriter find_changer(const TraceReader *reader, int64_t id, int64_t step) {
    Ledger ledger = 0;
    step = state_last_change(reader, id, step);
    Snapshot *at = reader_load_buffer(reader, step, 0, NULL, &ledger, &(Failure){0});
    StepKind kind = at ? at->frame.kind : STEP_START;
    CellWriter writer = {.launch = 0};
    if (kind == STEP_LAUNCH || kind == STEP_COPY || kind == STEP_MEMSET)
        writer = (CellWriter){.launch = kind == STEP_LAUNCH ? at->frame.launch_number : 0,
                              .step = snippet_of("%s", at->frame.launch.kernel),
                              .caller = caller_at(reader, step)};
    snapshot_release(at);
    return writer;
}

/* Adds what takes a look back: who wrote the cells, and the program's line. */
static void attribute(Timeline *timeline, Difference *difference, int side) {
    const TraceReader *reader = timeline_reader(timeline);
    bool cells = difference->kind == DIFFERENCE_CELLS,
         summary = difference->kind == DIFFERENCE_SUMMARY;
    Moment moment = difference->moment;
    int64_t step = reader_find_launch(reader, difference->launch);
    if (moment <= MOMENT_BEFORE && step > 0 && difference->kind &&
        difference->kind < DIFFERENCE_COPY)
        difference->callers[side] = caller_at(reader, step);
    if (cells && moment != MOMENT_BEFORE && moment != MOMENT_AFTER)
        difference->writers[side] = find_writer(timeline, difference, side);
    else if (summary && moment >= MOMENT_CHECKPOINT)
        difference->writers[side] =
            find_changer(reader, difference->ids[side], difference->steps[side]);
    else if ((cells || summary) && moment == MOMENT_BEFORE && difference->callers[side].line)
        difference->writers[side] = find_changer(reader, difference->ids[side], step - 1);
}

/* What was changed after a launch shows only in a recording that goes on to the end. */
static Snippet fetch_command(const TraceReader *reader, const Difference *difference, int side) {
    int64_t launch = difference->launch;
    Frame last;
    if (difference->moment == MOMENT_END &&
        reader_peek(reader,
                    state_last_change(reader, difference->ids[side], difference->steps[side]),
                    &last))
        launch = last.launch_number;
    return snippet_of("warpwalk record -o cells-%c.wwt --inside --launches %" PRId64 "%s -- %s",
                      'a' + side, MAX(launch, 1), difference->moment >= MOMENT_AFTER ? ":" : "",
                      plain_word(reader->info->trace.title, "PROGRAM"));
}

static bool compare_files(Comparison *comparison, const char *const paths[SIDES],
                          Failure *failure) {
    const DiffOptions *options = &comparison->options;
    const TraceReader *readers[SIDES] = {0};
    bool arrays[SIDES] = {files_has_extension(paths[0], ".npy"),
                          files_has_extension(paths[1], ".npy")};
    if (arrays[0] && arrays[1])
        return fail(failure, STATUS_INPUT, "%s and %s are both arrays: one must be a trace",
                    paths[0], paths[1]);
    for (int side = 0; side < SIDES; side++) {
        if (files_has_extension(paths[side], ".npz"))
            return fail(failure, STATUS_INPUT,
                        "%s: this is an archive of arrays; save one of them with numpy.save",
                        paths[side]);
        if (arrays[side])
            continue;
        if (!(comparison->timelines[side] = timeline_open(paths[side], HISTORY_BYTES, failure)))
            return false;
        readers[side] = timeline_reader(comparison->timelines[side]);
    }
    if (!arrays[0] && !arrays[1] && options->mode != DIFF_END)
        return run_to_end(comparison, failure);
    comparison->options.readings = readings_load(&readers[arrays[0]]->info->trace);
    comparison->result.tolerant = options->tolerance.absolute + options->tolerance.relative > 0;
    bool done = arrays[0] || arrays[1]
                    ? last_state_against_array(readers[arrays[0]], paths[arrays[1]], arrays[1],
                                               options, &comparison->result, failure)
                    : last_states_compare(readers, options, &comparison->result, failure);
    comparison->coverage.paired = comparison->result.compared;
    return done;
}

bool diff_files(const char *a, const char *b, const DiffOptions *options, DiffListener listener,
                DiffResult *result, Failure *failure) {
    Comparison comparison = {.options = *options, .listener = listener};
    bool done = compare_files(&comparison, (const char *[]){a, b}, failure);
    const Difference *summary = diff_summary(&comparison.result);
    for (int side = 0; done && side < SIDES; side++) {
        Timeline *timeline = comparison.timelines[side];
        if (timeline)
            attribute(timeline, &comparison.result.difference, side);
        if (timeline && summary && summary->unstored[side])
            comparison.result.fetches[side] =
                fetch_command(timeline_reader(timeline), summary, side);
    }
    comparison_end(&comparison);
    timeline_close(comparison.timelines[0]);
    timeline_close(comparison.timelines[1]);
    *result = comparison.result;
    if (done && options->buffer && !comparison.coverage.paired && !result->difference.kind)
        return fail(failure, STATUS_INPUT, "%s and %s have no buffer '%s' in common%s", a, b,
                    options->buffer, result->mode == DIFF_CHECKPOINTS ? " at a checkpoint" : "");
    return done;
}
