/* A run: a driver's memory, its clocks, and the reports that go to a watcher or a trace file. */
#include "engine/run/run.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/mirror.h"
#include "engine/run/execution.h"
#include "engine/run/stopwatch.h"
#include "engine/run/watcher.h"
#include "engine/trace/writer.h"
#include "kernels/base/gpu.h"

enum { MAX_ALLOCATIONS = 64, MAX_BUFFERS = 64 };
/* Progress waits for the GPU only this often, so that its queue of launches stays full. */
enum { LAUNCHES_BETWEEN_WAITS = 48 };
#define PROGRESS_SECONDS 0.05

typedef struct {
    void *memory;
    size_t bytes;
    bool on_gpu;
    const void *origin; /* of an input */
} RunAllocation;

typedef struct {
    Buffer buffer; /* its data is where the driver works */
    bool on_gpu;
} RunBuffer;

struct Run {
    const RunSetup *setup;
    Failure *failure;
    bool ok, gpu;
    RunReport report;
    RunAllocation allocations[MAX_ALLOCATIONS];
    size_t allocation_count;
    RunBuffer buffers[MAX_BUFFERS];
    size_t buffer_count;
    int64_t expected_launches;
    int expected_rounds;
    double opened_at, progress_at, watching_seconds;

    /* For the executor. */
    const KernelImage *image; /* NULL if it has no part in this run */
    enum { KERNELS_WAIT, KERNELS_EXECUTED, KERNELS_DONE } kernels;
    Execution execution;
    PlacedBuffer placed[MAX_ALLOCATIONS];
    uint64_t accesses;

    /* The rest is only for a watched run. */
    Info *info;
    const void *origins[INFO_MAX_CONSTANTS]; /* what each constant was copied from */
    Frame step;                              /* the latest, without buffers */
    bool timing;
    double launched_at;
    GpuEvent *start, *end;
    TraceWriter *writer;
    Ledger ledger;
};

static bool require(Run *run, bool condition, const char *problem) {
    if (!condition)
        run->ok = fail(run->failure, STATUS_SYSTEM, "%s", problem);
    return run->ok;
}

static bool have_memory(Run *run, bool condition) {
    return require(run, condition, "out of memory");
}

static bool gpu_did(Run *run, bool succeeded) {
    if (!succeeded)
        run->ok =
            fail(run->failure, STATUS_SYSTEM, "%s: %s", run->setup->device->name, gpu_error());
    return run->ok;
}

static bool prepare_watching(Run *run, const RunKind *kind, const KernelImage *image) {
    Info *info = run->info = info_create();
    if (!info)
        return have_memory(run, false);
    info->trace.algorithm = kind->algorithm;
    info->trace.title = arena_text(&info->arena, run->setup->title);
    info->trace.device = arena_text(&info->arena, run->setup->device->name);
    info->trace.gpu = run->gpu;
    info->trace.kernels = run->setup->bug ? BUG_KERNELS : kernel_kind_name(kind->kernel);
    info->trace.source = image ? image_source(image) : kind->source ? kind->source : "";
    run->step = (Frame){.info = &info->trace, .launch.kernel = ""};
    if (run->setup->trace_path &&
        !(run->writer = writer_create(run->setup->trace_path, run->failure)))
        return run->ok = false;
    return !run->gpu ||
           gpu_did(run, (run->start = gpu_event_create()) && (run->end = gpu_event_create()));
}

Run *run_open(const RunSetup *setup, const RunKind *kind, Failure *failure) {
    Run *run = malloc(sizeof *run);
    if (!run) {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        return NULL;
    }
    double now = omp_get_wtime();
    *run = (Run){.setup = setup,
                 .failure = failure,
                 .ok = true,
                 .gpu = setup->device->gpu,
                 .report.kernel = kind->kernel,
                 .expected_launches = -1,
                 .opened_at = now,
                 .progress_at = now};
    const KernelImage *image = setup->bug ? setup->bug->image : kind->image;
    if (!run->gpu && (setup->bug || setup->inspection))
        run->image = image;
    if ((!setup->watcher && !setup->trace_path) || prepare_watching(run, kind, image))
        return run;
    run_close(run, NULL);
    return NULL;
}

bool run_close(Run *run, RunReport *report) {
    run->ok &= run->failure->status == STATUS_OK;
    if (run->ok && run->gpu)
        gpu_did(run, gpu_wait());
    run->report.compute_seconds =
        omp_get_wtime() - run->opened_at - run->report.transfer_seconds - run->watching_seconds;
    if (report)
        *report = run->report;
    stopwatch_close(run->setup->stopwatch, &run->report);
    bool ok = run->ok && (!run->writer || writer_commit(run->writer, run->failure));
    writer_close(run->writer);
    inside_free(run->execution.inside);
    for (size_t i = 0; i < run->allocation_count; i++)
        (run->allocations[i].on_gpu ? gpu_free : free)(run->allocations[i].memory);
    mirror_drop(run->setup->mirror);
    gpu_event_destroy(run->start);
    gpu_event_destroy(run->end);
    info_release(run->info);
    free(run);
    return ok;
}

bool run_ok(const Run *run) {
    return run->ok;
}

bool run_gpu_did(Run *run, bool succeeded) {
    return gpu_did(run, succeeded);
}

bool run_watched(const Run *run) {
    return run->info;
}

static bool fits(Run *run, double needed, size_t there, const char *memory, const char *limit) {
    if (needed > (double)there)
        run->ok = fail(run->failure, STATUS_SYSTEM, "this needs %s of %s, and %s %s",
                       memory_text(needed).text, memory, limit, memory_text((double)there).text);
    return run->ok;
}

bool run_reserve(Run *run, double device_bytes, double host_bytes) {
    enum { FRAMES_AT_ONCE = 3 };
    const char *memory = run->gpu ? "GPU memory" : "memory";
    host_bytes += (run->info ? FRAMES_AT_ONCE * device_bytes : 0) + (run->gpu ? 0 : device_bytes);
    double with_mirror = device_bytes + (double)mirror_bytes(run->setup->mirror);
    if (with_mirror > device_bytes &&
        ((run->setup->memory && with_mirror > (double)run->setup->memory) ||
         device_bytes > (double)device_free_memory(run->setup->device)))
        mirror_drop(run->setup->mirror);
    return run->ok &&
           (!run->setup->memory ||
            fits(run, device_bytes, run->setup->memory, memory, "--memory allows only")) &&
           (!run->gpu || fits(run, device_bytes, device_free_memory(run->setup->device), memory,
                              "what is free is only")) &&
           (!host_bytes ||
            fits(run, host_bytes, device_free_host_memory(), "memory", "what is free is only"));
}

/* Fresh pages cost more than filling them, so a large allocation is shared among threads. */
static void *fill_host(char *memory, int byte, size_t bytes) {
    enum { PIECE = 2 << 20 };
#pragma omp parallel for if (bytes > 4 * (size_t)PIECE)
    for (size_t at = 0; at < bytes; at += PIECE)
        memset(memory + at, byte, bytes - at < PIECE ? bytes - at : PIECE);
    return memory;
}

static void *allocate(Run *run, size_t bytes, bool on_gpu) {
    if (!require(run, run->allocation_count < MAX_ALLOCATIONS, "a run has too many allocations") ||
        !gpu_did(run, stopwatch_pause(run->setup->stopwatch)))
        return NULL;
    double start = omp_get_wtime();
    void *memory = on_gpu ? gpu_allocate(bytes) : host_allocate(bytes);
    if (memory)
        run->allocations[run->allocation_count++] = (RunAllocation){memory, bytes, on_gpu, NULL};
    if (!on_gpu)
        return have_memory(run, memory) && memory ? fill_host(memory, 0, bytes) : NULL;
    gpu_did(run, memory && gpu_fill(memory, 0, bytes));
    run->report.transfer_seconds += omp_get_wtime() - start;
    return run->ok ? memory : NULL;
}

void run_show(Run *run, const Buffer *buffer, bool on_gpu) {
    if (require(run, run->buffer_count < MAX_BUFFERS, "a run has too many buffers"))
        run->buffers[run->buffer_count++] = (RunBuffer){*buffer, on_gpu};
}

static void *allocate_buffer(Run *run, Buffer buffer, bool on_gpu) {
    void *memory = allocate(run, buffer_bytes(&buffer), on_gpu);
    buffer.data = memory;
    run_show(run, &buffer, on_gpu);
    return run->ok ? memory : NULL;
}

void *run_buffer(Run *run, const char *name, ElementType type, size_t rows, size_t columns) {
    return allocate_buffer(run, buffer_of(name, type, rows, columns, NULL), run->gpu);
}

void *run_host_buffer(Run *run, const char *name, ElementType type, size_t rows, size_t columns) {
    return allocate_buffer(run, buffer_of(name, type, rows, columns, NULL), false);
}

void *run_scratch(Run *run, size_t bytes) {
    return allocate(run, bytes, run->gpu);
}

void run_release(Run *run, void *scratch) {
    for (size_t i = 0; i < run->allocation_count; i++)
        if (run->allocations[i].memory == scratch) {
            (run->allocations[i].on_gpu ? gpu_free : free)(scratch);
            run->allocations[i] = run->allocations[--run->allocation_count];
            return;
        }
}

const void *run_input(Run *run, const void *data, size_t bytes) {
    if (!run->gpu && !run->image)
        return data;
    void *copy = run_scratch(run, bytes);
    if (!copy)
        return NULL;
    run->allocations[run->allocation_count - 1].origin = data;
    return run_upload(run, copy, data, bytes) ? copy : NULL;
}

void run_property(Run *run, const char *name, int64_t value) {
    if (run->info)
        info_add_property(run->info, name, value);
}

static void note_origin(Run *run, const char *name, const void *origin) {
    const Buffer *constant = frame_buffer(&run->step, name);
    if (constant)
        run->origins[constant - run->info->constants] = origin;
}

void run_constant(Run *run, const Buffer *constant) {
    if (run->info && run->ok && info_add_constant(run->info, constant))
        note_origin(run, constant->name, constant->data);
}

void run_graph(Run *run, const Graph *edges, const Graph *vertices) {
    if (!run->info || !run->ok)
        return;
    info_add_graph(run->info, edges, vertices);
    note_origin(run, "edge_from", edges->from);
    note_origin(run, "edge_to", edges->to);
    note_origin(run, "edge_weight", edges->weight);
}

void run_expect(Run *run, int64_t launches, int rounds) {
    run->expected_launches = launches;
    run->expected_rounds = rounds;
}

static Contents *capture(Run *run, const RunBuffer *live, Contents *before, Ledger *ledger) {
    size_t bytes = buffer_bytes(&live->buffer);
    if (!live->on_gpu && before && !memcmp(before->data, live->buffer.data, bytes))
        return contents_retain(before);
    Contents *contents = contents_create(bytes, ledger);
    if (!contents) {
        have_memory(run, false);
    } else if (!live->on_gpu) {
        memcpy(contents->data, live->buffer.data, bytes);
    } else if (gpu_did(run, gpu_copy(contents->data, live->buffer.data, bytes)) && before &&
               !memcmp(before->data, contents->data, bytes)) {
        contents_release(contents);
        return contents_retain(before);
    }
    return contents;
}

Snapshot *run_snapshot(Run *run, const Snapshot *before, Ledger *ledger) {
    Snapshot *snapshot = snapshot_create(&run->step, run->buffer_count, ledger);
    have_memory(run, snapshot);
    for (size_t i = 0; run->ok && i < run->buffer_count; i++) {
        const RunBuffer *live = &run->buffers[i];
        Holding holding = {.id = (int64_t)i, .on_gpu = live->on_gpu};
        Contents *old = snapshot_contents(before, holding.id, buffer_bytes(&live->buffer));
        if ((holding.contents = capture(run, live, old, ledger)))
            have_memory(run, snapshot_add(snapshot, &live->buffer, holding));
    }
    if (run->ok)
        return snapshot;
    snapshot_release(snapshot);
    return NULL;
}

const Frame *run_frame(const Run *run) {
    return &run->step;
}

const Buffer *run_buffer_at(const Run *run, size_t id) {
    return id < run->buffer_count ? &run->buffers[id].buffer : NULL;
}

bool run_peek(Run *run, size_t id, size_t offset, size_t bytes, void *to) {
    const char *from = (const char *)run->buffers[id].buffer.data + offset;
    return run->buffers[id].on_gpu ? gpu_did(run, gpu_copy(to, from, bytes))
                                   : !!memcpy(to, from, bytes);
}

static bool show_step(Run *run) {
    double start = omp_get_wtime();
    if (run->writer) {
        if (run->execution.inside)
            writer_inside(run->writer, run->execution.inside);
        Snapshot *snapshot = run_snapshot(run, writer_latest(run->writer), &run->ledger);
        run->ok = snapshot && writer_append(run->writer, snapshot, run->failure);
        snapshot_release(snapshot);
    }
    const RunWatcher *watcher = run->setup->watcher;
    if (run->ok && watcher) {
        RunStep step = {run->info, run->step.number,       run->step.launch.round,
                        0,         run->expected_launches, run->expected_rounds};
        for (size_t i = 0; i < run->buffer_count; i++)
            step.bytes += buffer_bytes(&run->buffers[i].buffer);
        require(run, watcher->step(watcher->context, run, &step), "stopped");
    }
    run->watching_seconds += omp_get_wtime() - start;
    return run->ok;
}

bool run_begin(Run *run) {
    if (!run->ok || (run->gpu && !gpu_did(run, gpu_check())) || !run->info)
        return run->ok;
    return have_memory(run, !run->info->arena.exhausted) &&
           require(run, info_complete(run->info), "the graph cannot be put in a trace") &&
           show_step(run);
}

bool run_launch(Run *run, const Launch *launch) {
    run->kernels = KERNELS_WAIT;
    if (run->image) {
        inside_free(run->execution.inside);
        run->execution = (Execution){.launch = *launch, .number = run->report.launches + 1};
    }
    if (!require(run, !run->setup->stop || !*run->setup->stop, "stopped") ||
        !gpu_did(run, stopwatch_launch(run->setup->stopwatch, launch, run->gpu)) || !run->info)
        return run->ok;
    run->step.launch = *launch;
    run->timing = true;
    run->launched_at = omp_get_wtime();
    return !run->gpu || gpu_did(run, gpu_event_record(run->start));
}

void run_details(Run *run, const LaunchDetails *details) {
    run->execution.details = *details;
}

static PlacedBuffer place(const Run *run, const RunAllocation *allocation) {
    Buffer buffer = buffer_of("scratch", ELEMENT_U8, 1, allocation->bytes, NULL);
    buffer.id = NO_BUFFER;
    for (size_t i = 0; i < run->buffer_count; i++)
        if (run->buffers[i].buffer.data == allocation->memory) {
            buffer = run->buffers[i].buffer;
            buffer.id = (int64_t)i;
        }
    for (size_t i = 0; allocation->origin && i < INFO_MAX_CONSTANTS; i++)
        if (run->origins[i] == allocation->origin)
            buffer = run->info->constants[i];
    buffer.data = allocation->memory;
    return (PlacedBuffer){buffer, .address = (uintptr_t)allocation->memory};
}

/* The executor's kernels, if the launch has a bug in it or is to be looked at. */
static const void *begin_execution(Run *run) {
    const RunSetup *setup = run->setup;
    const Inspection *inspection = setup->inspection;
    Execution *execution = &run->execution;
    const char *kernel = execution->launch.kernel;
    if (inspection &&
        ((inspection->launch && inspection->launch != execution->number) ||
         (inspection->max_run_accesses && run->accesses > inspection->max_run_accesses)))
        inspection = NULL;
    if (!execution->launch.shape.grid.x) {
        if (inspection && inspection->launch)
            run->ok = fail(run->failure, STATUS_INPUT,
                           "This step is a call to a library, which only a GPU runs. " INSIDE_ON_GPU
                           "%s INPUT --kernel plain",
                           run->info->trace.algorithm);
        return NULL;
    }
    execution->has_twin = !setup->bug || strcmp(kernel, setup->bug->kernel) != 0;
    if (execution->has_twin && !inspection)
        return NULL;
    for (size_t i = 0; i < run->allocation_count; i++)
        run->placed[i] = place(run, &run->allocations[i]);
    execution->image = run->image;
    execution->inspection = inspection;
    execution->checks = run->report.kernel == KERNEL_PLAIN;
    execution->stop = setup->stop;
    execution->failure = run->failure;
    if (run->writer && inspection)
        execution->max_log_bytes = 1 + writer_log_space(run->writer, &inspection->blocks);
    execution->memory = run->placed;
    execution->memory_count = run->allocation_count;
    return execution_begin(execution);
}

const void *run_kernels(Run *run, const void *own) {
    Execution *execution = &run->execution;
    const void *kernels = run->image && run->kernels == KERNELS_WAIT ? begin_execution(run) : NULL;
    if (kernels) {
        run->kernels = KERNELS_EXECUTED;
        return kernels;
    }
    if (run->kernels == KERNELS_DONE)
        return NULL;
    run->kernels = KERNELS_DONE;
    run->accesses += execution->accesses;
    run->ok &= run->failure->status == STATUS_OK;
    if (run->ok && execution->inside && execution->inspection->launch) {
        *execution->inspection->inside = execution->inside;
        execution->inside = NULL;
        require(run, false, "stopped");
    }
    return run->ok && !execution->done ? own : NULL;
}

void run_stop_clock(Run *run) {
    if (!run->ok || !run->timing)
        return;
    run->timing = false;
    run->step.seconds = omp_get_wtime() - run->launched_at;
    if (run->gpu)
        gpu_did(run, gpu_check() && gpu_event_record(run->end) &&
                         gpu_event_seconds(run->start, run->end, &run->step.seconds));
}

static void report_progress(Run *run) {
    if (run->gpu && !run->info &&
        (run->report.launches % LAUNCHES_BETWEEN_WAITS || !gpu_did(run, gpu_wait())))
        return;
    double now = omp_get_wtime();
    if (now - run->progress_at < PROGRESS_SECONDS)
        return;
    run->progress_at = now;
    run->setup->progress(run->setup->context, run->report.launches,
                         run->expected_launches > 0 ? run->expected_launches : 0);
}

bool run_launched(Run *run) {
    run_stop_clock(run);
    if (!run->ok || (run->gpu && !gpu_did(run, gpu_check())))
        return false;
    run->step.number = ++run->report.launches;
    run->step.traffic = run->execution.traffic;
    gpu_did(run,
            stopwatch_launched(run->setup->stopwatch, run->report.launches, run->step.traffic));
    if (run->setup->progress)
        report_progress(run);
    return run->ok && (!run->info || show_step(run));
}

bool run_upload(Run *run, void *to, const void *from, size_t bytes) {
    if (!run->ok || !bytes)
        return run->ok;
    if (!run->gpu)
        return memcpy(to, from, bytes);
    if (!gpu_did(run, gpu_wait())) /* launches under way count as computing */
        return false;
    double start = omp_get_wtime();
    gpu_did(run, mirror_upload(run->setup->mirror, to, from, bytes));
    run->report.transfer_seconds += omp_get_wtime() - start;
    return run->ok;
}

bool run_download(Run *run, void *to, const void *from, size_t bytes) {
    return run_upload(run, to, from, bytes); /* the runtime tells the direction from the pointers */
}

bool run_fill(Run *run, void *memory, int byte, size_t bytes) {
    if (!run->ok)
        return false;
    return run->gpu ? gpu_did(run, gpu_fill(memory, byte, bytes))
                    : !!fill_host(memory, byte, bytes);
}

void run_swap(Run *run, const void *one, const void *other) {
    for (size_t i = 0; i < run->buffer_count; i++) {
        const void **data = &run->buffers[i].buffer.data;
        *data = *data == one ? other : *data == other ? one : *data;
    }
}

void *run_take(Run *run, void *memory) {
    for (size_t i = 0; run->ok && i < run->allocation_count; i++) {
        RunAllocation *allocation = &run->allocations[i];
        if (allocation->memory != memory)
            continue;
        if (!allocation->on_gpu) {
            allocation->memory = NULL;
            return memory;
        }
        void *copy = host_allocate(allocation->bytes);
        if (have_memory(run, copy) && run_download(run, copy, memory, allocation->bytes))
            return copy;
        free(copy);
    }
    return NULL;
}
