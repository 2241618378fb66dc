/* Operators are counted by name whether they are recorded or not, so that a tensor has one name in
 * every run. */
#include "engine/record/library/operators.h"

#include <stdatomic.h>
#include <stdio.h>

#include "engine/record/library/link.h"
#include "graphs/array.h"

static _Thread_local Operator *current;
static _Thread_local size_t unfollowed; /* nested ones for which there was no memory */
static _Thread_local void (*ask_caller)(ProgramPlace *);
static _Thread_local ProgramPlace caller;
static atomic_bool asking_over;
static _Thread_local bool hooked; /* a hook has spoken for this thread */
static atomic_int asides;         /* of all threads */
static RegionList news;

Operator *operator_current(void) {
    return unfollowed ? NULL : current;
}

static void take_as_hooked(void) {
    aside_depth *= hooked;
    hooked = true;
}

void operator_set_aside(bool begins) {
    take_as_hooked();
    int change = begins ? 1 : aside_depth ? -1 : 0;
    aside_depth += change;
    asides += change;
}

void operator_share_aside(void) {
    if (!hooked)
        aside_depth = asides > 0;
}

void operator_set_caller(void (*ask)(ProgramPlace *)) {
    take_as_hooked();
    ask_caller = ask;
    if (!ask)
        asking_over = true;
}

void operator_ask_caller(void) {
    caller = (ProgramPlace){0};
    if (ask_caller && !current && !aside_depth && !asking_over)
        ask_caller(&caller);
}

static void set_place(OperatorMessage *about, const char *name, const char *file, int line) {
    snprintf(about->name, sizeof about->name, "%.*s", (int)sizeof about->name - 1, name);
    snprintf(about->file, sizeof about->file, "%s", basename(file)); /* folders are private */
    about->line = line;
}

void operator_send(void) {
    Operator *cause = operator_current();
    if (cause) {
        cause->recorded = true;
        link_send(MESSAGE_OPERATOR, &cause->about, sizeof cause->about, NULL, 0);
    } else if (ask_caller && (caller.line || *caller.name)) {
        OperatorMessage about = {0};
        caller.file[sizeof caller.file - 1] = '\0';
        set_place(&about, caller.name, caller.file, caller.line);
        link_send(MESSAGE_OPERATOR, &about, sizeof about, NULL, 0);
    }
}

Operand view_of_region(const Region *region) {
    const BufferMessage *buffer = &region->buffer;
    return (Operand){.address = buffer->address,
                     .type = buffer->type,
                     .rank = 1,
                     .sizes = {(int64_t)(buffer->rows * buffer->columns)},
                     .strides = {1}};
}

void operand_send(size_t position, const Operand *view, bool output) {
    if (position < RECORD_MAX_OPERANDS)
        link_send(MESSAGE_OPERAND, &(OperandMessage){*view, (uint32_t)position, output},
                  sizeof(OperandMessage), NULL, 0);
}

void operator_describe(const Operand *tensors, size_t count) {
    for (size_t i = 0; i < count; i++)
        tensors_describe(&tensors[i], NULL, &news);
    if (!news.count)
        return;
    amendment_begin(0, &news);
    amendment_end();
}

void operator_begin(const char *name, const char *file, int line, const char *parameters,
                    const Operand *inputs, size_t count) {
    static uint64_t serial;
    take_as_hooked();
    Operator *begun = unfollowed ? NULL : calloc(1, sizeof *begun);
    if (!begun || !array_reserve(begun->operands, begun->capacity, count + 1)) {
        free(begun);
        unfollowed++;
        return;
    }
    OperatorMessage *about = &begun->about;
    about->serial = ++serial;
    set_place(about, name && *name ? name : "operator",
              file      ? file
              : current ? current->about.file
                        : "",
              file      ? line
              : current ? current->about.line
                        : 0);
    snprintf(about->parameters, sizeof about->parameters, "%s", parameters ? parameters : "");
    snprintf(begun->label, sizeof begun->label, "%s#%u", about->name, names_count(about->name));
    if (count)
        memcpy(begun->operands, inputs, count * sizeof *inputs);
    begun->count = begun->input_count = count;
    begun->outer = current;
    current = begun;
    for (size_t i = 0; i < count; i++)
        tensors_revive(&inputs[i]);
    operator_describe(inputs, count);
}

/* "addmm#12", and then "addmm#12.1" */
static Snippet result_name(const Operator *maker, size_t index) {
    return index ? snippet_of("%s.%zu", maker->label, index) : snippet_of("%s", maker->label);
}

/* An operator's result is most often of the type of its first floating input. */
static void guess_type(const Operator *maker, Region *part) {
    for (size_t i = 0; i < maker->input_count && !part->guess.made; i++) {
        int type = maker->operands[i].type;
        if (type >= ELEMENT_F32 && type < ELEMENT_TYPE_COUNT)
            part->guess = (TypeGuess){type, .made = true};
    }
}

Region *operator_allocate(uint64_t address, size_t bytes, bool for_graphs) {
    Operator *maker = aside_depth ? NULL : operator_current();
    const char *kind = aside_depth ? "aside" : "tensor";
    Snippet name = maker ? result_name(maker, maker->count - maker->input_count)
                         : snippet_of("%s#%u", kind, names_count(kind));
    Region *part = tensors_allocate(address, bytes, name.text, for_graphs);
    if (!maker || !array_reserve(maker->operands, maker->capacity, maker->count + 1))
        return part;
    maker->operands[maker->count++] = part ? view_of_region(part) : (Operand){0};
    if (part)
        guess_type(maker, part);
    return part;
}

/* That of the part that it is in, or of the input that it is, or else the next that is free. */
static size_t output_position(const Operator *ended, const Operand *output, size_t *spare) {
    for (size_t i = ended->count; i--;) {
        const Operand *known = &ended->operands[i];
        if (output->address - known->address <
            (i < ended->input_count ? 1 : (uint64_t)known->sizes[0]))
            return i;
    }
    return (*spare)++;
}

void operator_end(const Operand *outputs, size_t count) {
    Operator *ended = operator_current();
    if (!ended) {
        unfollowed -= unfollowed > 0;
        return;
    }
    for (size_t i = 0; i < count; i++)
        tensors_describe(&outputs[i], result_name(ended, i).text, &news);
    if (ended->recorded || news.count) {
        amendment_begin(ended->about.serial, &news);
        for (size_t i = 0, spare = RECORD_MAX_OPERANDS / 2; ended->recorded && i < count; i++) {
            Operand output = outputs[i];
            size_t position = output_position(ended, &output, &spare);
            if (position < ended->input_count && !*output.parameter)
                memcpy(output.parameter, ended->operands[position].parameter,
                       sizeof output.parameter);
            operand_send(position, &output, true);
        }
        amendment_end();
    }
    current = ended->outer;
    free(ended->operands);
    free(ended);
}
