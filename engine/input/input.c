/* Finds what a name stands for, and opens it. */
#include "engine/input/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <omp.h>

#include "engine/base/text.h"
#include "engine/input/build.h"
#include "engine/input/lesson.h"
#include "engine/othello/games/game_file.h"
#include "graphs/generate.h"
#include "graphs/samples.h"
#include "graphs/scan.h"

static bool is_file(const char *name) {
    struct stat status;
    return !strcmp(name, "-") || (!stat(name, &status) && !S_ISDIR(status.st_mode));
}

static const GraphSample *find_sample(const char *name) {
    const GraphSample *sample;
    for (int i = 0; (sample = graph_sample_at(i)) && strcasecmp(sample->name, name) != 0;)
        i++;
    return sample;
}

static InputKind sample_kind(const GraphSample *sample) {
    return sample->coordinates ? INPUT_GRAPH : INPUT_NUMBERS;
}

static InputKind generator_kind(const Generator *generator) {
    return generator->number ? INPUT_NUMBERS : INPUT_GRAPH;
}

/* The generator that `name` calls for; of two with that name, the one that makes `kind`. */
static const Generator *find_generator(const char *name, InputKind kind) {
    size_t length = strcspn(name, ":");
    const Generator *generator, *found = NULL;
    for (int i = 0; (generator = generator_at(i)); i++)
        if (!strncasecmp(generator->example, name, length) && generator->example[length] == ':' &&
            (!found || generator_kind(generator) == kind))
            found = generator;
    return found;
}

static bool wrong_kind(const char *name, InputKind wanted, Failure *failure) {
    return fail(failure, STATUS_INPUT,
                wanted == INPUT_GRAPH ? "%s is a list of numbers, and not a graph"
                                      : "%s is a graph, and not a list of numbers",
                name);
}

static bool not_found(const char *name, Failure *failure) {
    if (!access(name, F_OK))
        return fail(failure, STATUS_INPUT, "%s is a folder, not a file", name);
    return fail(failure, STATUS_INPUT, "%s: there is no such file, sample or generator", name);
}

static bool pass_on_error(const char *label, const ReadReport *report, Failure *failure) {
    Status status = report->out_of_memory ? STATUS_SYSTEM : STATUS_INPUT;
    if (report->line)
        return fail(failure, status, "%s:%zu: %s", label, report->line, report->error);
    return fail(failure, status, "%s: %s", label, report->error);
}

/* One input on its way to being open. */
typedef struct {
    const char *name;
    InputKind kind;
    const InputOptions *options;
    Input *input;
    ReadReport report;
    Text text;          /* zeroed unless a file is being read */
    GraphOptions graph; /* those of `options`, with the host */
    Failure *failure;
} Opening;

/* The ReadHost, which lends the readers memory figures, a progress bar and the GPU. */

static void forget(void *context, const char *start, const char *end) {
    text_forget(&((Opening *)context)->text, start, end);
}

static void show_progress(void *context, double fraction) {
    const Progress *progress = ((Opening *)context)->options->progress;
    if (progress)
        progress->report(progress->context, fraction);
}

static void reached(void *context, const char *at) {
    Bytes bytes = ((Opening *)context)->text.bytes;
    if (!bytes.size)
        return;
    forget(context, bytes.data, at);
    show_progress(context, (double)(at - bytes.data) / (double)bytes.size);
}

static void finished(void *context) {
    Text *text = &((Opening *)context)->text;
    if (text_was_utf8(text))
        text_close(text);
}

static bool has_memory(void *context, double bytes) {
    Opening *opening = context;
    double available = (double)device_free_host_memory();
    return bytes <= available ||
           fail(opening->failure, STATUS_SYSTEM,
                "%s: reading it needs %s of memory, and %s is free", files_label(opening->name),
                memory_text(bytes).text, memory_text(available).text);
}

static bool merge(void *context, Graph *graph, bool keep_last, bool *done) {
    Opening *opening = context;
    Device device;
    return !opening->options->device || graph->edge_count < BUILD_MIN_EDGES ||
           (device_await(opening->options->device, &device, opening->failure) &&
            build_on_gpu(&device, opening->options->mirror, graph, graph, keep_last, done,
                         opening->failure));
}

static bool parse(Opening *opening, const char *text, size_t size) {
    const InputOptions *options = opening->options;
    NumberOptions number_options = {options->number_type, options->column,
                                    opening->graph.host,  options->binary_output,
                                    options->in_place,    &opening->input->layout};
    if (opening->kind == INPUT_GRAPH && numbers_is_npy(text))
        return wrong_kind(files_label(opening->name), opening->kind, opening->failure);
    bool done = opening->kind == INPUT_GRAPH
                    ? graph_read(text, size, opening->name, &opening->graph, &opening->input->graph,
                                 &opening->report)
                    : numbers_read_file(text, size, &number_options, &opening->input->numbers,
                                        &opening->report);
    return done || pass_on_error(files_label(opening->name), &opening->report, opening->failure);
}

/* A picture can do without coordinates, so a broken file of them is only noted. */
static void read_coordinates(Opening *opening, const char *path) {
    Bytes bytes;
    Failure failure = {0};
    ReadReport report = {0};
    if (files_read(path, FILES_MAX_SIZE, &bytes, &failure) &&
        text_decode(path, &bytes, &(Snippet){""}, &failure) &&
        !graph_read_coordinates(bytes.data, bytes.size, &opening->input->graph, &report))
        pass_on_error(basename(path), &report, &failure);
    if (failure.status)
        report_note(&opening->report, "coordinates are left out: %s", failure.message);
    free(bytes.data);
}

static void find_coordinates(Opening *opening) {
    const char *name = opening->name;
    int tail = files_has_extension(name, ".gr") ? 3 : files_has_extension(name, ".gr.gz") ? 6 : 0;
    for (int gzipped = 0; tail && gzipped < 2; gzipped++) {
        char path[4200];
        snprintf(path, sizeof path, "%.*s.co%s", (int)strlen(name) - tail, name,
                 gzipped ? ".gz" : "");
        if (is_file(path)) {
            read_coordinates(opening, path);
            return;
        }
    }
}

static bool parse_text(Opening *opening, const Snippet *note) {
    opening->report = (ReadReport){0};
    if (*note->text)
        report_note(&opening->report, "%s", note->text);
    return parse(opening, opening->text.bytes.data, opening->text.bytes.size);
}

static bool open_file(Opening *opening) {
    Text *text = &opening->text;
    Failure *failure = opening->failure, before = *failure;
    Snippet note;
    bool done = text_open(opening->name, opening->options->progress, text, &note, failure) &&
                parse_text(opening, &note);
    if (!text_was_utf8(text)) {
        graph_free(&opening->input->graph);
        numbers_free(&opening->input->numbers);
        *failure = before;
        done = text_reopen(opening->name, text, &note, failure) && parse_text(opening, &note);
    }
    text_close(text);
    if (done && opening->kind == INPUT_GRAPH && !opening->input->graph.names &&
        !opening->options->no_coordinates)
        find_coordinates(opening);
    return done;
}

static bool open_sample(Opening *opening, const GraphSample *sample) {
    if (sample_kind(sample) != opening->kind)
        return wrong_kind(opening->name, opening->kind, opening->failure);
    return parse(opening, sample->text, strlen(sample->text)) &&
           (!sample->coordinates ||
            graph_read_coordinates(sample->coordinates, strlen(sample->coordinates),
                                   &opening->input->graph, &opening->report) ||
            pass_on_error(opening->name, &opening->report, opening->failure));
}

static bool open_generator(Opening *opening, const Generator *generator) {
    const char *name = opening->name, *colon = strchr(name, ':');
    const InputOptions *options = opening->options;
    uint64_t size;
    if (generator_kind(generator) != opening->kind)
        return wrong_kind(name, opening->kind, opening->failure);
    if (!colon || !slice_whole(slice_of(colon + 1), &size) || size < generator->minimum ||
        size > generator->maximum)
        return fail(opening->failure, STATUS_INPUT, "%s: give a size from %u to %u, as in %s", name,
                    generator->minimum, generator->maximum, generator->example);
    double needed = generator_bytes(generator, (uint32_t)size);
    double available = (double)device_free_host_memory();
    if (needed > available)
        return fail(opening->failure, STATUS_SYSTEM, "%s needs %s of memory, and %s is free", name,
                    memory_text(needed).text, memory_text(available).text);
    bool done =
        opening->kind == INPUT_GRAPH
            ? generate_graph(generator, (uint32_t)size, options->seed, &opening->graph,
                             &opening->input->graph, &opening->report)
            : generate_numbers(generator, (uint32_t)size, options->seed, options->number_type,
                               &opening->input->numbers, &opening->report);
    return done || pass_on_error(name, &opening->report, opening->failure);
}

static bool open_any(Opening *opening) {
    if (is_file(opening->name))
        return open_file(opening);
    const GraphSample *sample = find_sample(opening->name);
    if (sample)
        return open_sample(opening, sample);
    const Generator *generator = find_generator(opening->name, opening->kind);
    return generator ? open_generator(opening, generator)
                     : not_found(opening->name, opening->failure);
}

static bool open_input(const char *name, InputKind kind, const InputOptions *options, Input *input,
                       Failure *failure) {
    double start = omp_get_wtime();
    Opening opening = {name, kind, options, input, .graph = options->graph, .failure = failure};
    ReadHost host = {&opening, forget, show_progress, reached, finished, has_memory, merge};
    opening.graph.host = &host;
    opening.graph.sink = mirror_sink(options->mirror);
    *input = (Input){0};
    snprintf(input->title, sizeof input->title, "%s", basename(files_label(name)));
    if (!open_any(&opening)) {
        input_free(input);
        return false;
    }
    input->note_count = opening.report.note_count;
    for (int i = 0; i < input->note_count; i++)
        snprintf(input->notes[i], sizeof *input->notes, "%.63s: %.199s",
                 basename(files_label(name)), opening.report.notes[i]);
    input->seconds = omp_get_wtime() - start;
    return true;
}

bool input_open_graph(const char *name, const InputOptions *options, Input *input,
                      Failure *failure) {
    return open_input(name, INPUT_GRAPH, options, input, failure);
}

bool input_open_numbers(const char *name, const InputOptions *options, Input *input,
                        Failure *failure) {
    return open_input(name, INPUT_NUMBERS, options, input, failure);
}

void input_free(Input *input) {
    graph_free(&input->graph);
    numbers_free(&input->numbers);
    *input = (Input){0};
}

/* The numbers on a line, or 0 if it holds anything else. */
static size_t count_numbers(Slice line) {
    size_t count = 0;
    for (const char *at = line.start; at < line.end; at++) {
        Slice word = {at, at + strcspn(at, " \t,;[]\r\n")};
        if (slice_length(word) && !number_is_value(word))
            return 0;
        count += slice_length(word) > 0;
        at = word.end;
    }
    return count;
}

/* Numbers stand one to a line, or in rows too long for an edge, perhaps under a title. The last
 * row may be shorter. */
static bool looks_like_numbers(Scanner scanner) {
    enum { LONGEST_EDGE = 3 };
    size_t lines = 0, titles = 0, width = 0;
    for (Slice line; scan_content(&scanner, "#%", &line);) {
        size_t count = count_numbers(line);
        if (!lines && !count) {
            titles++;
            continue;
        }
        width = lines++ ? width : count;
        bool short_end = count < width && !slice_length(scanner.rest);
        if ((width > 1 && width <= LONGEST_EDGE) || (count != width && !short_end))
            return false;
    }
    return lines > titles / 4;
}

static bool file_kind(const char *path, InputKind *kind, Failure *failure) {
    struct stat status;
    *kind = INPUT_GRAPH;
    if (!strcmp(path, "-") || stat(path, &status) || !S_ISREG(status.st_mode))
        return true;
    Bytes start;
    Scanner scanner;
    if (!files_read_start(path, 4096, &start, failure))
        return false;
    text_decode_start(&start);
    bool graph = graph_recognise(start.data, start.size);
    if (!strcmp(start.data, "SQLite format 3") || files_has_extension(path, ".wwt"))
        *kind = INPUT_TRACE;
    else if (files_has_extension(path, ".cu"))
        *kind = INPUT_CUDA;
    else if (files_has_extension(path, ".lesson") || lesson_recognise(start.data, start.size))
        *kind = INPUT_LESSON;
    else if (!graph && game_file_recognise(path))
        *kind = INPUT_GAME;
    else if (numbers_is_npy(start.data) ||
             (!files_has_extension(path, ".graph") &&
              scan_open(start.data, start.size, &scanner, &(ReadReport){0}) &&
              looks_like_numbers(scanner) && !graph))
        *kind = INPUT_NUMBERS;
    free(start.data);
    return true;
}

bool input_kind(const char *name, InputKind *kind, Failure *failure) {
    if (is_file(name))
        return file_kind(name, kind, failure);
    *kind = INPUT_GAME;
    const GraphSample *sample = find_sample(name);
    const Generator *generator = find_generator(name, INPUT_GRAPH);
    if (!sample && !generator)
        return game_file_recognise(name) || not_found(name, failure);
    *kind = sample ? sample_kind(sample) : generator_kind(generator);
    return true;
}

enum { MAX_CHOICES = 32 };
static InputChoice choices[MAX_CHOICES];

__attribute__((constructor)) static void list_choices(void) {
    InputChoice *choice = choices;
    const GraphSample *sample;
    const Generator *generator;
    for (int i = 0; (sample = graph_sample_at(i)); i++)
        *choice++ = (InputChoice){sample->name, sample->description, sample_kind(sample), false};
    for (int i = 0; (generator = generator_at(i)); i++)
        *choice++ = (InputChoice){generator->example, generator->description,
                                  generator_kind(generator), true};
}

const InputChoice *input_choice(int index) {
    return index < MAX_CHOICES && choices[index].name ? &choices[index] : NULL;
}
