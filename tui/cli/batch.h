/* What the algorithms' batch commands share: opening the input, the device and the output, and
 * reporting on the run. */
#pragma once

#include "engine/base/files.h"
#include "engine/run/run.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"

typedef struct {
    const Options *options;
    Failure *failure;
    Input input;
    Device device;
    RunSetup setup;
    OutputFile output; /* its stream is NULL without -o */
    FILE *summary;     /* standard output, unless -o has taken that */
} Batch;

typedef struct {
    const char *writes; /* the extensions besides .txt, .csv and .tsv: ".mtx .dot"; or NULL */
    bool (*work)(Batch *batch);
    /* For numbers: whether the output holds all that the input did, so that it may replace it. */
    bool (*keeps_all)(const Batch *batch);
    DeviceHints hints;
} BatchCommand;

/* For the algorithm that the command is named after. */
bool batch_run(const BatchCommand *command, const Options *options, Failure *failure);

/* Puts the output file, if there is one, in its place. */
bool batch_commit(Batch *batch);

/* A JSON line's first keys: vertices, edges and directed. */
json_t *batch_graph_line(const Batch *batch);

/* Prints `line` with the device and the times, or if it is NULL, prints those on standard error. */
void batch_report(const Batch *batch, const RunReport *report, json_t *line);

/* One row of the summary: a label, and a value that needs no making safe. */
void batch_row(const Batch *batch, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The rows for the counts of vertices and edges. */
void batch_graph_rows(const Batch *batch);

/* What divides the fields of the output: a comma in .csv, a tab in .tsv, and else a space. */
char batch_separator(const Batch *batch);
/* In a .csv or a .tsv file, writes the heading of three columns. */
void batch_write_heading(const Batch *batch, const char *first, const char *second,
                         const char *third);
/* Writes a vertex's name to the output, as one field. */
void batch_write_name(const Batch *batch, uint32_t vertex);

/* Writes `count` lines of about `fields` fields to the output, in order. Threads share the calls to
 * `write_line`, and each hands it a batch with a stream of its own. It is false if memory ran out.
 */
typedef bool BatchLine(const Batch *batch, const void *result, size_t index);
bool batch_write_lines(const Batch *batch, BatchLine *write_line, const void *result, size_t count,
                       size_t fields);
