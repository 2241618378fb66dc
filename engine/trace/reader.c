/* Looks up a run's facts and a frame's step, and checks everything that it reads. */
#include "engine/trace/reader.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/trace/buffer_rows.h"
#include "engine/trace/rows.h"

#define STEP_COLUMNS                                                                               \
    "SELECT name, round, phase, seconds, grid_x, grid_y, grid_z, block_x, block_y, block_z, kind," \
    " launch, signature, note, shared_bytes, device, stream, process, "
static bool load_arguments(const TraceReader *reader, Frame *frame, Arena *texts,
                           Failure *failure) {
    sqlite3_stmt *rows =
        database_query(reader->database,
                       "SELECT name, value FROM arguments WHERE step = ? ORDER BY position LIMIT ?",
                       "ii", reader->base + frame->number, (int64_t)LAUNCH_MAX_ARGUMENTS);
    int status;
    for (int i = 0; (status = next_row(rows)) == SQLITE_ROW; i++)
        frame->launch.arguments[i] =
            (NamedValue){arena_text(texts, database_text(rows, 0)), sqlite3_column_int64(rows, 1)};
    return read_all(reader, rows, status, failure);
}

/* A pointer is stored as its buffer and an offset, since a buffer may be named later in the run. */
static const char *argument_text(sqlite3_stmt *row, Arena *texts) {
    char text[320];
    int64_t offset = sqlite3_column_int64(row, 2);
    if (sqlite3_column_type(row, 4) == SQLITE_NULL)
        return arena_text(texts, database_text(row, 2));
    snprintf(text, sizeof text, offset ? "%.255s+%" PRId64 : "%.255s", database_text(row, 4),
             offset);
    return arena_text(texts, text);
}

static bool load_call_arguments(const TraceReader *reader, Frame *frame, Arena *texts,
                                Failure *failure) {
    sqlite3_stmt *rows = database_query(
        reader->database,
        "SELECT a.name, a.type, a.value, a.buffer, b.name FROM arguments a LEFT JOIN buffers b"
        " USING (buffer) WHERE step = ? ORDER BY position LIMIT ?",
        "ii", reader->base + frame->number, (int64_t)MAX_ROWS);
    size_t count = count_rows(rows);
    Argument *arguments = arena_allocate(texts, (count + 1) * sizeof *arguments);
    int status = SQLITE_ERROR;
    while ((arguments || out_of_memory(reader, failure)) &&
           (status = next_row(rows)) == SQLITE_ROW && count--)
        arguments[frame->call.argument_count++] = (Argument){
            arena_text(texts, database_text(rows, 0)), arena_text(texts, database_text(rows, 1)),
            argument_text(rows, texts), sqlite3_column_int64(rows, 3)};
    frame->call.arguments = arguments;
    return read_all(reader, rows, status, failure);
}

static bool read_operand(sqlite3_stmt *row, TensorView *operand, Arena *texts) {
    *operand = (TensorView){.name = arena_text(texts, database_text(row, 0)),
                            .buffer = sqlite3_column_int64(row, 1),
                            .offset = sqlite3_column_int64(row, 2),
                            .type = element_find(database_text(row, 3)),
                            .output = sqlite3_column_int(row, 6)};
    operand->rank = read_numbers(database_text(row, 4), operand->sizes, MAX_OPERAND_RANK, 0);
    return operand->type < ELEMENT_TYPE_COUNT && operand->offset >= 0 &&
           operand->offset <= 8 * MAX_BUFFER_BYTES && operand->rank != SIZE_MAX &&
           read_numbers(database_text(row, 5), operand->strides, MAX_OPERAND_RANK,
                        -MAX_BUFFER_BYTES) == operand->rank;
}

static bool load_operands(const TraceReader *reader, Frame *frame, Arena *texts, Failure *failure) {
    sqlite3_stmt *rows = database_query(reader->database,
                                        "SELECT name, buffer, offset, type, shape, strides, output"
                                        " FROM operands WHERE step = ? ORDER BY position",
                                        "i", reader->base + frame->number);
    size_t count = count_rows(rows);
    TensorView *operands = arena_allocate(texts, count * sizeof *operands);
    int status = SQLITE_ERROR;
    while ((operands || out_of_memory(reader, failure)) &&
           (status = next_row(rows)) == SQLITE_ROW &&
           ((count-- && read_operand(rows, &operands[frame->call.operand_count++], texts)) ||
            damaged(reader, "an operand is garbled", failure)))
        continue;
    frame->call.operands = operands;
    return read_all(reader, rows, status, failure);
}

static bool is_program(const TraceReader *reader) {
    return trace_is_program(&reader->info->trace);
}

static bool read_call(sqlite3_stmt *row, Frame *frame, Arena *texts) {
    frame->kind = step_kind_find(database_text(row, 10));
    frame->launch_number = sqlite3_column_int64(row, 11);
    frame->call = (Call){.signature = arena_text(texts, database_text(row, 12)),
                         .note = arena_text(texts, database_text(row, 13)),
                         .shared_bytes = sqlite3_column_int64(row, 14),
                         .device = sqlite3_column_int(row, 15),
                         .stream = sqlite3_column_int(row, 16),
                         .process = sqlite3_column_int(row, 17),
                         .file = arena_text(texts, database_text(row, 18)),
                         .line = sqlite3_column_int(row, 19),
                         .operation = arena_text(texts, database_text(row, 20))};
    return frame->kind < STEP_KIND_COUNT && frame->launch_number >= 0 &&
           frame->launch_number < MAX_LAUNCHES;
}

static Extent extent_at(sqlite3_stmt *row, int column) {
    return (Extent){(uint32_t)sqlite3_column_int64(row, column),
                    (uint32_t)sqlite3_column_int64(row, column + 1),
                    (uint32_t)sqlite3_column_int64(row, column + 2)};
}

/* A trace with no insides lacks these tables. */
static Traffic load_traffic(const TraceReader *reader, int64_t step) {
    sqlite3_stmt *row =
        database_query(reader->database,
                       "SELECT count(*), sum(requests), sum(transactions * (space = 'global')), "
                       "sum(transactions * (space = 'shared'))"
                       " FROM costs JOIN insides USING (step) WHERE step = ? AND counted",
                       "i", reader->base + step);
    Traffic traffic = {0};
    if (row && sqlite3_step(row) == SQLITE_ROW)
        traffic = (Traffic){sqlite3_column_int64(row, 0), (uint64_t)sqlite3_column_int64(row, 1),
                            (uint64_t)sqlite3_column_int64(row, 2),
                            (uint64_t)sqlite3_column_int64(row, 3)};
    database_shelve(row);
    return traffic;
}

static bool load_step(const TraceReader *reader, Frame *frame, Arena *texts, Failure *failure) {
    sqlite3_stmt *row = database_query(
        reader->database,
        reader->shaped ? STEP_COLUMNS "file, line, operator FROM steps WHERE step = ?"
                       : STEP_COLUMNS "NULL, NULL, NULL FROM steps WHERE step = ?",
        "i", reader->base + frame->number);
    bool found = next_row(row) == SQLITE_ROW;
    if (found) {
        frame->launch = (Launch){.kernel = arena_text(texts, database_text(row, 0)),
                                 .round = sqlite3_column_int(row, 1),
                                 .phase = sqlite3_column_int(row, 2),
                                 .shape = {extent_at(row, 4), extent_at(row, 7)}};
        frame->seconds = sqlite3_column_double(row, 3);
        frame->traffic = load_traffic(reader, frame->number);
        found = !is_program(reader) || read_call(row, frame, texts);
    }
    database_shelve(row);
    if (!found || !isfinite(frame->seconds) || frame->seconds < 0)
        return damaged(reader, "a step is missing or garbled", failure);
    if (!is_program(reader))
        return load_arguments(reader, frame, texts, failure);
    return load_call_arguments(reader, frame, texts, failure) &&
           (!reader->shaped || load_operands(reader, frame, texts, failure));
}

bool reader_peek(const TraceReader *reader, int64_t number, Frame *frame) {
    Arena texts = {0};
    Frame step = {.number = number, .launch_number = number};
    bool found = load_step(reader, &step, &texts, &(Failure){0});
    arena_free(&texts);
    *frame = (Frame){.number = number,
                     .kind = step.kind,
                     .launch_number = step.launch_number,
                     .launch.shape = step.launch.shape};
    return found;
}

static bool check_frame(const TraceReader *reader, const Frame *frame, Failure *failure) {
    if (!reader->check || reader->check(frame))
        return true;
    char what[96];
    snprintf(what, sizeof what, "launch %" PRId64 " is not one of %s", frame->number,
             reader->algorithm_title);
    return damaged(reader, what, failure);
}

static Snapshot *load_frame(const TraceReader *reader, int64_t number, BufferChoice choice,
                            const Snapshot *near, Ledger *ledger, Failure *failure) {
    Frame step = {.info = &reader->info->trace, .number = number};
    Arena texts = {0};
    Snapshot *snapshot = load_step(reader, &step, &texts, failure)
                             ? buffer_rows_load(reader, &step, choice, near, ledger, failure)
                             : NULL;
    arena_free(&texts);
    if (!snapshot || choice.kind != ALL_BUFFERS || check_frame(reader, &snapshot->frame, failure))
        return snapshot;
    snapshot_release(snapshot);
    return NULL;
}

Snapshot *reader_load(const TraceReader *reader, int64_t number, const Snapshot *near,
                      Ledger *ledger, Failure *failure) {
    return load_frame(reader, number, (BufferChoice){ALL_BUFFERS, 0}, near, ledger, failure);
}

Snapshot *reader_load_buffer(const TraceReader *reader, int64_t number, int64_t id,
                             const Snapshot *near, Ledger *ledger, Failure *failure) {
    return load_frame(reader, number, (BufferChoice){ONE_BUFFER, id}, near, ledger, failure);
}

Snapshot *reader_load_touched(const TraceReader *reader, int64_t number, int64_t of,
                              const Snapshot *near, Ledger *ledger, Failure *failure) {
    return load_frame(reader, number, (BufferChoice){TOUCHED_BUFFERS, reader->base + of}, near,
                      ledger, failure);
}

static bool check_format(const TraceReader *reader, Failure *failure) {
    int64_t application = 0, version = 0;
    sqlite3 *database = reader->database;
    if (!(database_number(database_query(database, "PRAGMA application_id", ""), &application) &&
          database_number(database_query(database, "PRAGMA user_version", ""), &version)) &&
        sqlite3_errcode(database) != SQLITE_NOTADB)
        return damaged(reader, sqlite3_errmsg(database), failure);
    if (application != TRACE_APPLICATION_ID)
        return fail(failure, STATUS_INPUT, "%s: this is not a warpwalk trace", reader->label);
    if (version > TRACE_FORMAT_VERSION)
        return fail(failure, STATUS_INPUT,
                    "%s: this trace is from a newer warpwalk (format %" PRId64
                    "; this one reads up to %d)",
                    reader->label, version, TRACE_FORMAT_VERSION);
    return version >= 1 || damaged(reader, "it has no format version", failure);
}

static const char *run_text(TraceReader *reader, const char *name) {
    sqlite3_stmt *row =
        database_query(reader->database, "SELECT value FROM run WHERE name = ?", "t", name);
    const char *text =
        next_row(row) == SQLITE_ROW ? arena_text(&reader->info->arena, database_text(row, 0)) : "";
    sqlite3_finalize(row);
    return text;
}

static bool tells_of_loss(const char *note) {
    static const char *const harmless[] = {LOG_NOTE, GRAPH_NOTE, GRAPH_POOL_NOTE, SUMMARY_NOTE};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (!strcmp(note, harmless[i]))
            return false;
    return true;
}

static void load_outcome(TraceReader *reader) {
    TraceInfo *info = &reader->info->trace;
    char text[8192];
    info->cut_short = strcmp(run_text(reader, "complete"), "1") != 0;
    info->status = (int)strtol(run_text(reader, "status"), NULL, 10);
    const char *notes = run_text(reader, "notes");
    bool warn = info->cut_short && is_program(reader);
    snprintf(text, sizeof text, "%s%s%s", warn ? "The recording was cut short." : "",
             warn && *notes ? "\n" : "", notes);
    if (!*text)
        return;
    info->notes = arena_text(&reader->info->arena, text);
    char unseen[sizeof text] = "", *end = unseen, *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (tells_of_loss(line))
            end = stpcpy(end == unseen ? end : stpcpy(end, "\n"), line);
    info->unseen = *unseen ? arena_text(&reader->info->arena, unseen) : NULL;
}

/* A program's title may be a command line that nobody asked to keep, with a secret in it. */
static void load_title(TraceReader *reader) {
    TraceInfo *info = &reader->info->trace;
    char name[256];
    info->title = run_text(reader, "title");
    if (!is_program(reader) || *run_text(reader, "public_title"))
        return;
    info->command = info->title;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(info->command, " "), info->command);
    info->title = arena_text(&reader->info->arena, basename(name));
}

static bool load_run(TraceReader *reader, Failure *failure) {
    TraceInfo *info = &reader->info->trace;
    info->algorithm = run_text(reader, "algorithm");
    info->device = run_text(reader, "device");
    info->gpu = !strcmp(run_text(reader, "gpu"), "1");
    info->kernels = run_text(reader, "kernels");
    info->source = run_text(reader, "source");
    if (!*info->algorithm)
        return damaged(reader, "it names no algorithm", failure);
    load_title(reader);
    load_outcome(reader);
    return true;
}

static bool load_properties(TraceReader *reader, Failure *failure) {
    sqlite3_stmt *rows = database_query(reader->database, "SELECT name, value FROM properties", "");
    int status;
    while ((status = next_row(rows)) == SQLITE_ROW)
        info_add_property(reader->info, database_text(rows, 0), sqlite3_column_int64(rows, 1));
    return read_all(reader, rows, status, failure);
}

/* Views rely on a name standing for one type and shape in every frame. */
static bool check_buffers(const TraceReader *reader, Failure *failure) {
    int64_t repeated = 0;
    sqlite3_stmt *query = database_query(
        reader->database, "SELECT count(*) - count(DISTINCT printf('%s', name)) FROM buffers", "");
    return (database_number(query, &repeated) && !repeated) ||
           damaged(reader, "two buffers have one name", failure);
}

static int64_t count_launches(TraceReader *reader, NoteRound *note, void *context,
                              Failure *failure) {
    sqlite3_stmt *rows =
        database_query(reader->database, "SELECT step, round FROM steps ORDER BY step", "");
    int64_t frames = 0;
    int status;
    for (int64_t latest = 0; (status = next_row(rows)) == SQLITE_ROW; frames++) {
        int64_t step = sqlite3_column_int64(rows, 0), round = sqlite3_column_int64(rows, 1);
        if (!((step == frames && round >= latest && round < INT_MAX) ||
              damaged(reader, "its steps are out of order", failure)) ||
            !(note(context, step, (int)round) || out_of_memory(reader, failure)))
            break;
        latest = round;
    }
    return read_all(reader, rows, status, failure) ? frames : 0;
}

/* A program has no rounds, so only its first and last steps are read. */
static int64_t count_steps(TraceReader *reader) {
    int64_t last = -1;
    database_number(
        database_query(reader->database, "SELECT step FROM steps ORDER BY step DESC LIMIT 1", ""),
        &last);
    database_number(database_query(reader->database, "SELECT min(step) FROM steps", ""),
                    &reader->base);
    return reader->base < 0 || last < reader->base || last >= MAX_LAUNCHES
               ? 0
               : last - reader->base + 1;
}

int64_t reader_count_frames(TraceReader *reader, NoteRound *note, void *context, Failure *failure) {
    int64_t frames =
        is_program(reader) ? count_steps(reader) : count_launches(reader, note, context, failure);
    if (!frames)
        damaged(reader, "it has no steps", failure);
    return frames;
}

int64_t reader_launches(const TraceReader *reader) {
    int64_t launches = 0;
    database_number(
        database_query(reader->database, "SELECT launch FROM steps ORDER BY step DESC LIMIT 1", ""),
        &launches);
    return launches < 0 || launches >= MAX_LAUNCHES ? 0 : launches;
}

int64_t reader_first_fault(const TraceReader *reader) {
    int64_t step = 0;
    database_number(
        database_query(reader->database, "SELECT min(step) FROM steps WHERE kind = 'fault'", ""),
        &step);
    return step < reader->base ? 0 : step - reader->base;
}

/* Launch numbers never fall, so this bisects. */
int64_t reader_find_launch(const TraceReader *reader, int64_t launch) {
    int64_t low = 0, found = -1;
    for (int64_t high = MAX_LAUNCHES; low < high;) {
        int64_t middle = low + (high - low) / 2, there = 0;
        bool exists = database_number(database_query(reader->database,
                                                     "SELECT launch FROM steps WHERE step = ?", "i",
                                                     reader->base + middle),
                                      &there);
        if (exists && there < launch) {
            low = middle + 1;
        } else {
            high = middle;
            found = exists ? middle : -1;
        }
    }
    return found;
}

/* The frame whose step a query gives, or -1. */
static int64_t frame_found(const TraceReader *reader, sqlite3_stmt *query) {
    int64_t step = -1;
    database_number(query, &step);
    return step < reader->base ? -1 : step - reader->base;
}

int64_t reader_find_kernel(const TraceReader *reader, int64_t from, bool forwards,
                           const char *part) {
#define NAMED "SELECT step FROM steps WHERE kind IN ('launch', 'fault') AND instr(name, ?) AND "
    return frame_found(reader,
                       database_query(reader->database,
                                      forwards ? NAMED "step > ? ORDER BY step LIMIT 1"
                                               : NAMED "step < ? ORDER BY step DESC LIMIT 1",
                                      "ti", part, reader->base + from));
}

#define CHECKPOINTS "SELECT step FROM steps WHERE kind = 'checkpoint' AND "

int64_t reader_next_checkpoint(const TraceReader *reader, int64_t from) {
    return frame_found(reader, database_query(reader->database,
                                              CHECKPOINTS "step > ? ORDER BY step LIMIT 1", "i",
                                              reader->base + from));
}

int64_t reader_last_checkpoint(const TraceReader *reader, int64_t to) {
    return frame_found(reader, database_query(reader->database,
                                              CHECKPOINTS "step < ? ORDER BY step DESC LIMIT 1",
                                              "i", reader->base + to));
}

int64_t reader_find_checkpoint(const TraceReader *reader, const char *name) {
    int64_t found = frame_found(
        reader, database_query(reader->database, CHECKPOINTS "name = ? ORDER BY step DESC LIMIT 1",
                               "t", name));
    char *mark = strrchr(name, '#'), *end = NULL;
    int64_t occurrence = mark ? strtoll(mark + 1, &end, 10) : 0;
    if (found >= 0 || occurrence < 1 || *end)
        return found;
    return frame_found(
        reader, database_query(reader->database,
                               CHECKPOINTS
                               "name = rtrim(printf('%.*s', ?, ?)) ORDER BY step LIMIT 1 OFFSET ?",
                               "iti", (int64_t)(mark - name), name, occurrence - 1));
}

bool reader_shares_checkpoint(const TraceReader *reader, const char *name) {
    int64_t processes = 0;
    database_number(database_query(reader->database,
                                   "SELECT count(DISTINCT process) FROM steps"
                                   " WHERE kind = 'checkpoint' AND name = ?",
                                   "t", name),
                    &processes);
    return processes > 1;
}

bool reader_open(TraceReader *reader, const char *path, Failure *failure) {
    snprintf(reader->label, sizeof reader->label, "%s", path);
    return database_open_trace(path, &reader->database, failure) && reader_adopt(reader, failure);
}

bool reader_adopt(TraceReader *reader, Failure *failure) {
    sqlite3_stmt *probe =
        database_query(reader->database, "SELECT shape, file, line FROM buffers, steps", "");
    reader->shaped = probe;
    sqlite3_finalize(probe);
    return check_format(reader, failure) &&
           ((reader->info = info_create()) || out_of_memory(reader, failure)) &&
           load_run(reader, failure) && load_properties(reader, failure) &&
           buffer_rows_load_constants(reader, failure) &&
           ((info_complete(reader->info) && !reader->info->arena.exhausted) ||
            damaged(reader, "its input is not valid", failure)) &&
           (is_program(reader) || check_buffers(reader, failure));
}

void reader_close(TraceReader *reader) {
    database_close(reader->database);
    info_release(reader->info);
    *reader = (TraceReader){0};
}
