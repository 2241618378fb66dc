/* Matching the buffers of two runs, and comparing their cells. */
#include "engine/analysis/diff/partners.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/array.h"

enum { STRETCH_CELLS = 256 };

static bool is_listed(const char *list, const char *name) {
    for (size_t length = list ? strlen(name) : 0; list; list = strchr(list, ',')) {
        list += strspn(list, ", ");
        if (!strncmp(list, name, length) && strchr(",", list[length + strspn(list + length, " ")]))
            return true;
    }
    return false;
}

bool diff_selects(const DiffOptions *options, const char *name, const char *other_name) {
    const char *only = options->buffer;
    return (!only || !strcmp(only, name) || !strcmp(only, other_name)) &&
           !is_listed(options->ignore, name) && !is_listed(options->ignore, other_name);
}

const Buffer *argument_buffer(const Frame *frame, const Argument *argument, int number) {
    if (argument->buffer)
        return number ? NULL : frame_buffer_by_id(frame, argument->buffer);
    const char *rest = argument->text;
    for (char name[96];
         *argument->text == '{' && !frame->call.operand_count && argument_next_name(&rest, name);) {
        const Buffer *buffer = frame_buffer_by_name(frame, name);
        if (buffer && buffer->id && !number--)
            return buffer;
    }
    return NULL;
}

const Argument *checkpoint_array(const Frame *frame, const char *name, int64_t buffer) {
    for (size_t i = 0; frame->kind == STEP_CHECKPOINT && i < frame->call.argument_count; i++) {
        const Argument *array = &frame->call.arguments[i];
        if (name ? !strcmp(array->name, name) : array->buffer == buffer)
            return array;
    }
    return NULL;
}

bool matching_prepare(Matching *matching, const TraceReader *const readers[SIDES],
                      Failure *failure) {
    Inventory *runs = matching->runs;
    if (!inventory_load(readers[0], &runs[0], failure) ||
        !inventory_load(readers[1], &runs[1], failure))
        return false;
    if (!roles_by_name(runs) ||
        !(matching->at_checkpoints ? roles_by_argument(runs, false) : roles_in_step(runs)))
        return fail(failure, STATUS_SYSTEM, "out of memory");
    for (size_t i = 0; i < runs[0].count; i++) {
        const BufferEntry *a = &runs[0].buffers[i], *b = a->partner;
        matching->shifted |=
            b && a->unnamed && b->unnamed && !a->tensor && strcmp(a->name, b->name) != 0;
    }
    return true;
}

/* Where the state of this id is, or belongs. */
static size_t place_of(const Matching *matching, int side, int64_t id) {
    size_t low = 0, high = matching->counts[side];
    uint64_t guess = high ? (uint64_t)id - (uint64_t)matching->states[side]->id : 0;
    if (guess < high && matching->states[side][guess].id == id) /* ids seldom leave holes */
        return guess;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (matching->states[side][middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

BufferState *matching_state(const Matching *matching, int side, int64_t id) {
    size_t place = place_of(matching, side, id);
    return place < matching->counts[side] && matching->states[side][place].id == id
               ? &matching->states[side][place]
               : NULL;
}

static bool is_fresh(const Frame *frame, const Buffer *buffer) {
    if (!state_is_known(buffer))
        return true;
    if (buffer->marked || !buffer_bytes(buffer))
        return state_is_fresh(buffer);
    return buffer->unnamed && frame->kind == STEP_HOST &&
           !frame_buffer_by_id(frame->previous, buffer->id);
}

bool matching_add(Matching *matching, int side, const Frame *frame) {
    const Buffer *buffer;
    for (size_t i = 0; (buffer = frame_member(frame, i)); i++) {
        if (matching_state(matching, side, buffer->id))
            continue;
        size_t place = place_of(matching, side, buffer->id), count = matching->counts[side];
        if (!array_reserve(matching->states[side], matching->capacities[side], count + 1))
            return false;
        BufferState *states = matching->states[side];
        memmove(states + place + 1, states + place, (count - place) * sizeof *states);
        states[place] =
            (BufferState){.id = buffer->id, .used = !is_fresh(frame, buffer), .dirty = true};
        snprintf(states[place].name, sizeof states->name, "%s", buffer->name);
        matching->counts[side]++;
    }
    return true;
}

void matching_free(Matching *matching) {
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < matching->counts[side]; i++)
            free(matching->states[side][i].copied);
        free(matching->states[side]);
        inventory_free(&matching->runs[side]);
    }
}

static bool has_name(const Buffer *buffer) {
    return !buffer->tensor && (!buffer->unnamed || !name_is_counted(buffer->name));
}

static const Buffer *namesake(const Buffer *buffer, const Frame *other) {
    const Buffer *found = frame_buffer_by_id(other, buffer->id);
    if (!found || strcmp(found->name, buffer->name) != 0)
        found = frame_buffer_by_name(other, buffer->name);
    return found && has_name(found) == has_name(buffer) ? found : NULL;
}

const Buffer *matching_partner(const Matching *matching, const Frame *const frames[SIDES], int side,
                               const Buffer *buffer) {
    if (matching->at_checkpoints) {
        const Argument *own = checkpoint_array(frames[side], NULL, buffer->id);
        const Argument *other = own ? checkpoint_array(frames[!side], own->name, 0) : NULL;
        return other ? frame_buffer_by_id(frames[!side], other->buffer) : NULL;
    }
    const Buffer *named = has_name(buffer) ? namesake(buffer, frames[!side]) : NULL;
    const BufferState *state = matching_state(matching, side, buffer->id);
    return named || !state || !state->partner ? named
                                              : frame_buffer_by_id(frames[!side], state->partner);
}

/* Makes partners of two buffers, unless one is NULL or has a partner. */
static bool join(Matching *matching, const Frame *const frames[SIDES], const Buffer *a,
                 const Buffer *b) {
    if (!a || !b || matching_partner(matching, frames, 0, a) ||
        matching_partner(matching, frames, 1, b))
        return false;
    matching_state(matching, 0, a->id)->partner = b->id;
    matching_state(matching, 1, b->id)->partner = a->id;
    return true;
}

static void join_by_arguments(Matching *matching, const Frame *const frames[SIDES]) {
    const Call *one = &frames[0]->call, *other = &frames[1]->call;
    bool launches = frames[0]->kind == STEP_LAUNCH && frames[1]->kind == STEP_LAUNCH;
    if (!launches || strcmp(frames[0]->launch.kernel, frames[1]->launch.kernel) != 0 ||
        one->argument_count != other->argument_count)
        return;
    for (size_t i = 0; i < one->argument_count; i++)
        if (strcmp(one->arguments[i].type, other->arguments[i].type) != 0)
            return;
    for (size_t i = 0; i < one->argument_count; i++) {
        const Buffer *a, *b;
        for (int n = 0; (a = argument_buffer(frames[0], &one->arguments[i], n)) &&
                        (b = argument_buffer(frames[1], &other->arguments[i], n));
             n++) {
            if ((a->tensor && matching_state(matching, 0, a->id)->link) ||
                !join(matching, frames, a, b))
                continue;
            matching_state(matching, 0, a->id)->link = b->id;
            matching_state(matching, 1, b->id)->link = a->id;
            matching->shifted |=
                a->unnamed && b->unnamed && !a->tensor && strcmp(a->name, b->name) != 0;
        }
    }
}

/* Not if the one that plays its part is still to be allocated. */
static bool join_unless_promised(Matching *matching, const Frame *const frames[SIDES],
                                 const Buffer *a, const Buffer *b) {
    for (int side = 0; b && side < SIDES; side++) {
        int64_t link = matching_state(matching, side, (side ? b : a)->id)->link;
        const BufferEntry *promised = link ? inventory_find(&matching->runs[!side], link) : NULL;
        if (promised && promised->first > frames[!side]->number)
            return false;
    }
    return join(matching, frames, a, b);
}

/* Where the runs allocate differently, the order counts only among used buffers of one size. */
static void join_by_order(Matching *matching, const Frame *const frames[SIDES], const Buffer *a) {
    const Buffer *b = frame_buffer_by_id(frames[1], a->id);
    if (b && a->unnamed != b->unnamed && buffer_bytes(a) == buffer_bytes(b) && !matching->shifted)
        join_unless_promised(matching, frames, a, b);
    if (!a->unnamed || matching_partner(matching, frames, 0, a) ||
        (!matching->shifted && frame_members(frames[0]) == frame_members(frames[1]) &&
         join_unless_promised(matching, frames, a, namesake(a, frames[1]))))
        return;
    for (size_t i = 0; matching_state(matching, 0, a->id)->used && (b = frame_member(frames[1], i));
         i++) {
        if (b->unnamed && !b->tensor && buffer_bytes(a) == buffer_bytes(b) &&
            matching_state(matching, 1, b->id)->used &&
            join_unless_promised(matching, frames, a, b))
            return;
    }
}

/* True if a buffer is left with no partner. */
static bool join_by_links(Matching *matching, const Frame *const frames[SIDES]) {
    bool left = false;
    for (int side = SIDES; side--;)
        for (size_t i = 0; i < frame_members(frames[side]); i++) {
            const Buffer *own = frame_member(frames[side], i);
            BufferState *state = matching_state(matching, side, own->id);
            const BufferEntry *listed =
                state->link ? NULL : inventory_find(&matching->runs[side], own->id);
            if (listed && listed->partner)
                state->link = listed->partner->id;
            if (!side && state->link)
                join(matching, frames, own, frame_buffer_by_id(frames[1], state->link));
            left |= !side && !matching_partner(matching, frames, 0, own);
        }
    return left;
}

/* True if the pointers in partners that have changed lead to more partners. */
static bool follow_pointers(Matching *matching, const Frame *const frames[SIDES]) {
    bool more = false;
    for (size_t i = 0; i < frames[0]->buffer_count; i++) {
        const Buffer *a = &frames[0]->buffers[i], *b = matching_partner(matching, frames, 0, a);
        if (b && matching_state(matching, 0, a->id)->dirty)
            more |= roles_by_pointer(matching->runs, a, b,
                                     (int64_t[]){frames[0]->number, frames[1]->number});
    }
    return more;
}

bool matching_update(Matching *matching, const Frame *const frames[SIDES]) {
    for (int side = 0; side < SIDES; side++) {
        if (!matching_add(matching, side, frames[side]))
            return false;
        for (size_t i = 0; i < frame_members(frames[side]); i++)
            matching_state(matching, side, frame_member(frames[side], i)->id)->partner = 0;
    }
    if (!matching->at_checkpoints) {
        join_by_links(matching, frames);
        join_by_arguments(matching, frames);
        while (join_by_links(matching, frames) && follow_pointers(matching, frames))
            continue;
    }
    for (size_t i = 0; i < frame_members(frames[0]); i++) {
        const Buffer *a = frame_member(frames[0], i);
        if (!matching->at_checkpoints && !a->tensor)
            join_by_order(matching, frames, a);
        const Buffer *b = matching_partner(matching, frames, 0, a);
        BufferEntry *listed = inventory_find(&matching->runs[0], a->id);
        if (listed && b)
            listed->met = inventory_find(&matching->runs[1], b->id);
    }
    return true;
}

static const Buffer *state_before(const Frame *frame, const Buffer *buffer) {
    const Buffer *before = !frame->previous ? NULL
                           : buffer->tensor ? frame_buffer_by_id(frame->previous, buffer->id)
                                            : namesake(buffer, frame->previous);
    return before && buffer_bytes(before) == buffer_bytes(buffer) ? before : NULL;
}

/* Equal contents get one pointer, which frames that were loaded apart need not have. */
static const void *contents_before(const Buffer *before, const Buffer *buffer) {
    if (!before || !before->data || !buffer->data)
        return NULL;
    return before->data == buffer->data || !memcmp(before->data, buffer->data, buffer_bytes(buffer))
               ? buffer->data
               : before->data;
}

Partners partners_of(const Buffer *a, const Buffer *b, const Inventory *runs,
                     const DiffOptions *options) {
    Partners pair = {
        .buffers = {*a, *b}, .own = {a, b}, .shaped = !a->unnamed && !b->unnamed, .runs = runs};
    Buffer model = b->unnamed ? *a : *b, corrected = readings_apply(options->readings, a, NULL);
    pair.guessed = model.unnamed;
    if (model.unnamed && buffer_bytes(&corrected) == buffer_bytes(a)) {
        pair.guessed = !readings_find(options->readings, a, &(Reading){0});
        model = corrected;
    }
    for (Buffer *buffer = pair.buffers; buffer < pair.buffers + SIDES; buffer++)
        if (buffer->unnamed && buffer_bytes(a) == buffer_bytes(b)) {
            buffer->name = model.name;
            buffer->type = model.type;
            buffer->rows = model.rows;
            buffer->columns = model.columns;
            buffer->dimensions = model.dimensions;
        }
    if (options->tolerance.integers ||
        (element_is_floating(pair.buffers[0].type) && element_is_floating(pair.buffers[1].type)))
        pair.tolerance = options->tolerance;
    pair.scratch = runs && a->tensor && a->unnamed && !options->buffer;
    for (int side = 0; pair.scratch && side < SIDES; side++) {
        const BufferEntry *entry = inventory_find(&runs[side], pair.own[side]->id);
        pair.scratch = entry && entry->scratch;
    }
    return pair;
}

bool partners_at(const Matching *matching, const Frame *const frames[SIDES], size_t index,
                 const DiffOptions *options, Partners *pair) {
    const Buffer *a = frame_buffer_at(frames[0], index);
    return a && partners_find(matching, frames, a, options, pair) && partners_stored(pair);
}

bool partners_find(const Matching *matching, const Frame *const frames[SIDES], const Buffer *a,
                   const DiffOptions *options, Partners *pair) {
    const Buffer *b = matching_partner(matching, frames, 0, a);
    if (!b)
        return false;
    *pair = partners_of(a, b, matching->runs, options);
    if (matching->at_checkpoints) {
        pair->buffers[0].name = pair->buffers[1].name =
            checkpoint_array(frames[0], NULL, a->id)->name;
        return true;
    }
    pair->shaped = false;
    for (int side = 0; side < SIDES; side++) {
        pair->was[side] = state_before(frames[side], pair->own[side]);
        pair->before[side] = contents_before(pair->was[side], pair->own[side]);
    }
    /* A reference that names a buffer after filling it seems to do nothing in the step. Its cells
     * must not pass for leftovers. */
    int unmarked = a->marked;
    if (a->marked != b->marked && pair->before[unmarked] == pair->buffers[unmarked].data &&
        pair->before[!unmarked] && pair->before[!unmarked] != pair->buffers[!unmarked].data)
        pair->before[unmarked] = NULL;
    return true;
}

bool partners_selected(const Partners *pair, const DiffOptions *options) {
    const char *name = pair->shaped ? pair->buffers[0].name : pair->own[0]->name;
    return diff_selects(options, name, pair->own[1]->name);
}

bool partners_changed(const Partners *pair) {
    if (!partners_stored(pair))
        return state_changed(pair->was[0], pair->own[0]) ||
               state_changed(pair->was[1], pair->own[1]);
    return pair->buffers[0].data != pair->before[0] || pair->buffers[1].data != pair->before[1];
}

bool partners_in_same_order(const Partners *pair) {
    Dimensions a = buffer_dimensions(&pair->buffers[0]), b = buffer_dimensions(&pair->buffers[1]);
    return (!a.permuted && !b.permuted) || dimensions_equal(&a, &b);
}

/* Whether one shape comes of the other by merging neighbouring dimensions. */
static bool is_merged(const Dimensions *coarse, const Dimensions *fine) {
    size_t next = 0;
    for (size_t i = 0; i < coarse->rank; i++) {
        size_t size = 1;
        while (size < coarse->sizes[i] && next < fine->rank)
            size *= fine->sizes[next++];
        if (size != coarse->sizes[i])
            return false;
    }
    return true;
}

/* Dimensions of 1 do not count. A buffer that has only rows and columns may hold more in either,
 * and a tensor has only the first of the shapes in which it was seen. */
static bool shapes_agree(const Buffer *a, const Buffer *b) {
    Dimensions one = buffer_dimensions(a), other = buffer_dimensions(b);
    bool coarser = is_merged(&one, &other), finer = is_merged(&other, &one);
    return !buffer_count(a) || (coarser && finer) || (coarser && (!a->dimensions || a->tensor)) ||
           (finer && (!b->dimensions || b->tensor));
}

bool partners_comparable(const Partners *pair) {
    const Buffer *a = &pair->buffers[0], *b = &pair->buffers[1];
    return buffer_count(a) == buffer_count(b) &&
           (a->type == b->type || !(a->unnamed || b->unnamed)) &&
           (!pair->shaped || shapes_agree(a, b));
}

bool partners_kept(const Partners *pair, int side, size_t index) {
    Buffer before = pair->buffers[side];
    before.data = pair->before[side];
    return before.data && !buffer_changed(&pair->buffers[side], &before, index);
}

bool partners_leftover(const Partners *pair, size_t index) {
    int unmarked = pair->buffers[0].marked;
    return !pair->buffers[unmarked].marked && buffer_unwritten(&pair->buffers[!unmarked], index) &&
           partners_kept(pair, unmarked, index);
}

long double partners_value(const Partners *pair, int side, size_t index) {
    const Buffer *buffer = &pair->buffers[side];
    if (buffer->type == ELEMENT_I64)
        return ((const int64_t *)buffer->data)[index];
    if (buffer->type == ELEMENT_U64)
        return ((const uint64_t *)buffer->data)[index];
    return buffer_value(buffer, index);
}

/* The aligned word that a cell is in, or 0. */
static uint64_t word_around(const Buffer *buffer, size_t index) {
    size_t at = index * element_size(buffer->type) / 8 * 8;
    uint64_t word = 0;
    if (at + sizeof word <= buffer_bytes(buffer))
        memcpy(&word, (const char *)buffer->data + at, sizeof word);
    return word;
}

PointerVerdict partners_pointers(const Partners *pair, size_t index) {
    const Buffer *a = &pair->buffers[0], *b = &pair->buffers[1];
    uint64_t word = pair->runs && a->type == b->type ? word_around(a, index) : 0;
    return word && inventory_next_pointer(pair->runs, &word, 1) == 0
               ? roles_compare_pointers(pair->runs, word, word_around(b, index))
               : POINTERS_NONE;
}

Snippet partners_text(const Partners *pair, int side, size_t index) {
    const Buffer *buffer = &pair->buffers[side];
    uint64_t word = word_around(buffer, index);
    const BufferEntry *own =
        pair->runs ? inventory_find(&pair->runs[side], pair->own[side]->id) : NULL;
    const BufferEntry *target = own ? roles_target(&pair->runs[side], word, own->last) : NULL;
    return target ? snippet_of("%.200s+%" PRIu64, target->name, word - target->address)
                  : buffer_text(buffer, index);
}

/* No f32 is nearer to the f64 than the one that it rounds to. */
static bool is_rounded(const Partners *pair, long double a, long double b) {
    ElementType one = pair->buffers[0].type, other = pair->buffers[1].type;
    return (one == ELEMENT_F32 && other == ELEMENT_F64 && (float)b == a) ||
           (one == ELEMENT_F64 && other == ELEMENT_F32 && (float)a == b);
}

bool partners_differs(const Partners *pair, size_t index) {
    const Buffer *buffers = pair->buffers;
    PointerVerdict pointers = partners_pointers(pair, index);
    if (pointers) /* they are one difference, in their first cell */
        return pointers == POINTERS_DIFFER && index * element_size(buffers->type) % 8 == 0;
    long double a = partners_value(pair, 0, index), b = partners_value(pair, 1, index);
    if (a == b || (isnan(a) && isnan(b)) || partners_leftover(pair, index) ||
        (buffer_unwritten(&buffers[0], index) && buffer_unwritten(&buffers[1], index)))
        return false;
    return !isfinite(a) || !isfinite(b) ||
           (fabsl(a - b) >
                pair->tolerance.absolute + pair->tolerance.relative * fmaxl(fabsl(a), fabsl(b)) &&
            !is_rounded(pair, a, b));
}

bool partners_have_pointer(const Partners *pair, size_t first, size_t count) {
    size_t size = element_size(pair->buffers[0].type), words = count * size / 8;
    const char *start = (const char *)pair->buffers[0].data + first * size;
    return pair->runs && inventory_next_pointer(pair->runs, start, words) < words;
}

size_t partners_next_unlike(const Partners *pair, size_t index) {
    const Buffer *a = &pair->buffers[0], *b = &pair->buffers[1];
    size_t size = element_size(a->type), count = buffer_count(a);
    while (a->type == b->type && index < count) {
        const char *one = (const char *)a->data + index * size;
        const char *other = (const char *)b->data + index * size;
        if (index % STRETCH_CELLS == 0 && count - index >= STRETCH_CELLS &&
            !memcmp(one, other, STRETCH_CELLS * size) &&
            !partners_have_pointer(pair, index, STRETCH_CELLS))
            index += STRETCH_CELLS;
        else if (!memcmp(one, other, size) && !partners_pointers(pair, index))
            index++;
        else
            break;
    }
    return index;
}

size_t partners_next_differing(const Partners *pair, size_t index) {
    size_t count = buffer_count(&pair->buffers[0]);
    while ((index = partners_next_unlike(pair, index)) < count && !partners_differs(pair, index))
        index++;
    return index;
}
