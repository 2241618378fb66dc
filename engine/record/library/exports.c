/* The calls of the public header and of the Python module, which need no CUDA. */
#include "engine/record/library/exports.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "engine/record/library/captures.h"
#include "engine/record/library/link.h"
#include "engine/record/library/steps.h"
#include "engine/record/warpwalk.h"

_Static_assert((int)WARPWALK_BF16 == ELEMENT_BF16 && (int)WARPWALK_F32 == ELEMENT_F32,
               "the header's types are the trace's");

static double resumed_at; /* when the program last got control back from one of these calls */

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Gives errno, for leave. */
static int enter(void) {
    int error = errno;
    steps_lock();
    return error;
}

/* For a library's hooks, which are part of the work that a warpwalk_step times. */
static void leave_hook(int error) {
    steps_unlock();
    errno = error;
}

static void leave(int error) {
    resumed_at = now();
    leave_hook(error);
}

static void name_memory(const BufferMessage *named, const char *call) {
    Region *allocation = regions_find(named->address);
    if (!allocation && device_access)
        allocation = device_access->adopt(named->address, true);
    size_t bytes = buffer_message_bytes(named);
    size_t available =
        allocation ? allocation->buffer.address + region_bytes(allocation) - named->address : bytes;
    if (bytes > available) {
        link_note("%s(\"%s\") was ignored: it names %zu bytes where %zu are allocated.", call,
                  named->name, bytes, available);
        return;
    }
    Region *region = regions_name(named, allocation);
    if (region)
        step_show_region(region);
}

static void name_array(const HostArray *array, bool shaped) {
    const char *call = shaped ? "warpwalk_tensor" : "warpwalk_buffer";
    int error = enter();
    BufferMessage named;
    bool valid = arrays_describe(array, shaped, &named);
    if (!array->data)
        regions_end_name(named.name);
    else if (!valid)
        link_note("%s(\"%s\") was ignored: its name, type or shape is not valid.", call,
                  named.name);
    else
        name_memory(&named, call);
    leave(error);
}

void warpwalk_record_buffer(const char *name, const void *pointer, int type, size_t rows,
                            size_t columns) {
    name_array(&(HostArray){name, .data = pointer, (size_t[]){rows, columns}, 2, type}, false);
}

void warpwalk_record_tensor(const char *name, const void *pointer, int type, size_t rank,
                            const size_t *shape) {
    name_array(&(HostArray){name, .data = pointer, shape, rank, type}, true);
}

void warpwalk_record_step_at(const char *name, const char *file, int line) {
    int error = enter();
    step_of_host(name && *name ? name : "step", (Caller){file, line},
                 resumed_at > 0 ? now() - resumed_at : 0);
    leave(error);
}

void warpwalk_record_step(const char *name) {
    warpwalk_record_step_at(name, NULL, 0);
}

void warpwalk_record_checkpoint(const char *name, const char *file, int line,
                                const HostArray *arrays, size_t count) {
    int error = enter();
    step_of_checkpoint(name && *name ? name : "checkpoint", (Caller){file, line}, arrays, count);
    leave(error);
}

void warpwalk_record_read(const char *name) {
    int error = enter();
    BufferMessage named;
    arrays_describe(&(HostArray){.name = name}, false, &named);
    step_read_host(named.name);
    leave(error);
}

void warpwalk_record_note(const char *sentence) {
    int error = enter();
    link_note("%s", sentence);
    leave(error);
}

void warpwalk_record_allocated(const void *pointer, size_t bytes) {
    int error = enter();
    Region *part = operator_allocate((uintptr_t)pointer, bytes, false);
    if (part)
        step_fill(part);
    leave_hook(error);
}

static bool is_capturing(void) {
    return device_access && device_access->capturing();
}

void warpwalk_record_graph_allocated(const void *pointer, size_t bytes) {
    int error = enter();
    if (is_capturing()) {
        tensors_expect_graph((uintptr_t)pointer);
        capture_add(
            &(CapturedCall){CAPTURED_ALLOCATION, .address = (uintptr_t)pointer, .bytes = bytes});
    } else {
        operator_allocate((uintptr_t)pointer, bytes, true);
    }
    leave_hook(error);
}

void warpwalk_record_freed(const void *pointer) {
    int error = enter();
    const Region *pool = regions_find((uintptr_t)pointer);
    if (is_capturing() && pool && (!pool->pool || pool->for_graphs))
        capture_add(&(CapturedCall){CAPTURED_FREE, .address = (uintptr_t)pointer});
    else
        tensors_free((uintptr_t)pointer);
    leave_hook(error);
}

void warpwalk_record_operator_begin(const char *name, const char *file, int line,
                                    const char *parameters, const Operand *inputs, size_t count) {
    int error = enter();
    capture_add(&(CapturedCall){CAPTURED_BEGIN, .name = name, file, parameters, inputs, count,
                                .line = line});
    operator_begin(name, file, line, parameters, inputs, count);
    leave_hook(error);
}

void warpwalk_record_operator_end(const Operand *outputs, size_t count) {
    int error = enter();
    capture_add(&(CapturedCall){CAPTURED_END, .operands = outputs, count});
    operator_end(outputs, count);
    leave_hook(error);
}

void warpwalk_record_describe(const Operand *tensors, size_t count) {
    int error = enter();
    capture_add(&(CapturedCall){CAPTURED_DESCRIPTION, .operands = tensors, count});
    operator_describe(tensors, count);
    leave_hook(error);
}

void warpwalk_record_aside(int change) {
    operator_set_aside(change > 0);
}

void warpwalk_record_caller(void (*ask)(ProgramPlace *)) {
    operator_set_caller(ask);
}

#if !WARPWALK_CUDA
int InitializeInjection(void) {
    steps_lock();
    link_say(MESSAGE_REFUSAL,
             "The program used CUDA, which was not recorded: this warpwalk was built without it.");
    steps_unlock();
    return 1;
}
#endif
