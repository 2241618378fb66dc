/* The frame around every batch command on a graph or a list of numbers. */
#include "tui/cli/batch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "engine/algorithms/inputs.h"
#include "tui/cli/fields.h"
#include "tui/cli/print.h"
#include "tui/cli/progress.h"

static bool to_standard_output(const Options *options) {
    return options->output && files_is_standard_output(options->output);
}

static bool check_request(const BatchCommand *command, const Options *options, Failure *failure) {
    char writes[96];
    snprintf(writes, sizeof writes, ".txt .csv .tsv%s%s", command->writes ? " " : "",
             command->writes ? command->writes : "");
    if (options->json && to_standard_output(options))
        return fail(failure, STATUS_INPUT, "--json and -o cannot both use standard output");
    return (!options->output ||
            files_check_extension(options->output, options->command->name, writes, failure)) &&
           (!options->trace ||
            files_check_extension(options->trace, "--trace", ".wwt .db .sqlite", failure));
}

/* Opens the output anew, and so checks it and the trace against all that has been read by now. */
static bool open_output(Batch *batch, bool may_rewrite_input) {
    const char *output = batch->options->output, *trace = batch->options->trace;
    files_abandon(&batch->output);
    if (output && may_rewrite_input)
        files_unprotect(output);
    return (!output || files_create(output, &batch->output, batch->failure)) &&
           (!trace || files_may_replace(trace, batch->failure));
}

static void show_reading(void *context, double fraction) {
    (void)context;
    progress_update(fraction);
}

static bool open_input(const char *name, DeviceOpening *device, Batch *batch) {
    InputOptions wishes = batch->options->input;
    wishes.device = device;
    wishes.mirror = batch->setup.mirror;
    wishes.progress = &(Progress){.report = show_reading};
    progress_start("reading");
    wishes.no_coordinates = !batch->options->trace;
    if (!algorithm_open_input(algorithm_find(batch->options->command->name), name, &wishes,
                              &batch->input, batch->failure))
        return false;
    for (int i = 0; i < batch->input.note_count; i++)
        print_warning("%s", batch->input.notes[i]);
    return true;
}

/* CUDA starts while the input is read, and a graph goes to the card as soon as it can. A fault in
 * the input is the one to report. */
static bool open_input_and_device(const char *name, DeviceHints hints, Batch *batch) {
    DeviceOpening device;
    device_start(batch->options->device, hints, &device);
    if (!batch->options->cards.count)
        batch->setup.mirror = mirror_open(&device, batch->options->memory);
    bool opened = open_input(name, &device, batch);
    bool ready = device_await(&device, &batch->device, batch->failure) && opened;
    const char *notice = ready ? device_take_notice() : NULL;
    if (notice)
        print_warning("%s", notice);
    return ready;
}

static void show_progress(void *context, int64_t done, int64_t total) {
    (void)context;
    progress_update(total ? (double)done / (double)total : 0);
}

bool batch_run(const BatchCommand *command, const Options *options, Failure *failure) {
    const char *name = options->argument_count ? options->arguments[0] : "-";
    Batch batch = {.options = options,
                   .failure = failure,
                   .summary = to_standard_output(options) ? stderr : stdout};
    Inspection inspection = inspection_with_log(&options->record.blocks);
    batch.setup = (RunSetup){.device = &batch.device,
                             .kernel = options->kernel,
                             .title = batch.input.title,
                             .trace_path = options->trace,
                             .memory = options->memory,
                             .progress = show_progress,
                             .bug = bug_numbered(options->bug),
                             .inspection = options->record.inside ? &inspection : NULL};
    files_protect(name);
    bool done = check_request(command, options, failure) &&
                open_output(&batch, command->keeps_all) &&
                open_input_and_device(name, command->hints, &batch) &&
                open_output(&batch, command->keeps_all && command->keeps_all(&batch));
    progress_start(options->command->name);
    done = done && command->work(&batch);
    files_abandon(&batch.output);
    mirror_close(batch.setup.mirror);
    input_free(&batch.input);
    return done;
}

bool batch_commit(Batch *batch) {
    progress_clear();
    return !batch->output.stream || files_commit(&batch->output, batch->failure);
}

json_t *batch_graph_line(const Batch *batch) {
    const Graph *graph = &batch->input.graph;
    return json_pack("{sI sI sb}", "vertices", (json_int_t)graph->vertex_count, "edges",
                     (json_int_t)graph->edge_count, "directed", graph->directed);
}

void batch_report(const Batch *batch, const RunReport *report, json_t *line) {
    Timing timing = {batch->input.seconds, report->transfer_seconds, report->compute_seconds};
    const char *kernel = batch->setup.bug ? BUG_KERNELS : kernel_kind_name(report->kernel);
    if (!line) {
        timing_print(batch->device.name, kernel, timing);
        if (batch->options->verify)
            print_remark("verified by another algorithm");
        return;
    }
    json_object_update_new(line, json_pack("{ss sI sb}", "kernel", kernel, "launches",
                                           (json_int_t)report->launches, "verified",
                                           batch->options->verify));
    line_print(line, batch->device.name, &timing);
}

void batch_row(const Batch *batch, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    progress_clear();
    fprintf(batch->summary, "%-17s", label);
    vfprintf(batch->summary, format, arguments);
    fputc('\n', batch->summary);
    va_end(arguments);
}

void batch_graph_rows(const Batch *batch) {
    const Graph *graph = &batch->input.graph;
    batch_row(batch, "vertices", "%u", graph->vertex_count);
    batch_row(batch, "edges", "%zu, %s", graph->edge_count,
              graph->directed ? "directed" : "undirected");
}

char batch_separator(const Batch *batch) {
    const char *path = batch->options->output;
    return (char)(files_has_extension(path, ".csv")   ? ','
                  : files_has_extension(path, ".tsv") ? '\t'
                                                      : ' ');
}

void batch_write_heading(const Batch *batch, const char *first, const char *second,
                         const char *third) {
    char separator = batch_separator(batch);
    progress_clear();
    if (separator != ' ')
        fprintf(batch->output.stream, "%s%c%s%c%s\n", first, separator, second, separator, third);
}

void batch_write_name(const Batch *batch, uint32_t vertex) {
    field_write(batch->output.stream, graph_name(&batch->input.graph, vertex, &(GraphName){0}),
                batch_separator(batch));
}

/* The disk starts on the file at once, so that little is left for the final sync. */
static bool write_piece(const Batch *batch, const char *text, size_t size, double fraction) {
    if (fwrite(text, 1, size, batch->output.stream) < size)
        return false;
    if (batch->output.temporary) {
        sync_file_range(fileno(batch->output.stream), 0, 0, SYNC_FILE_RANGE_WRITE);
        progress_update(fraction);
    }
    return true;
}

bool batch_write_lines(const Batch *batch, BatchLine *write_line, const void *result, size_t count,
                       size_t fields) {
    /* Threads take turns to write, and on a busy machine each turn is a long wait. */
    enum { FIELDS_IN_A_PIECE = 1 << 18, MAX_LINES = 1 << 14 };
    size_t lines = FIELDS_IN_A_PIECE / (fields + 1) + 1;
    lines = lines < MAX_LINES ? lines : MAX_LINES;
    atomic_int cause = 0; /* each thread has an errno of its own */
    progress_start("writing");
#pragma omp parallel for ordered schedule(dynamic) if (count > lines)
    for (size_t first = 0; first < count; first += lines) {
        char *text = NULL;
        size_t size = 0;
        Batch piece = *batch;
        FILE *stream = piece.output.stream = open_memstream(&text, &size);
        bool made = stream;
        for (size_t i = first; made && !cause && i < first + lines && i < count; i++)
            made = write_line(&piece, result, i);
        made = stream && !(ferror(stream) | fclose(stream)) && made;
#pragma omp ordered
        if (!cause && (!made || !write_piece(batch, text, size, (double)first / (double)count)))
            cause = made ? errno : ENOMEM;
        free(text);
    }
    return !cause || fail(batch->failure, STATUS_SYSTEM, "cannot write %s: %s",
                          batch->options->output, strerror(cause));
}
