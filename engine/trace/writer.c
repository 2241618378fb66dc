/* Stores each step with the pages that it changed. Pages are compressed in batches, on every core
 * if there are many, each as one zstd frame with a checksum. */
#include "engine/trace/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zstd.h>

#include "engine/base/device.h"
#include "engine/base/files.h"
#include "engine/trace/database.h"
#include "engine/trace/disk.h"
#include "engine/trace/log.h"

enum { BATCH_PAGES = 256, FEW_PAGES = 16, MAX_THREADS = 32 };
/* Of --max-size, this much is kept for the closing gap and notes. */
enum { SPARE_FILE_BYTES = 32 << 10 };
/* What a step has written may wait in SQLite's cache, where the disk does not see it. */
enum { CACHE_BYTES = 2 << 20 };
/* Logs get this much of a trace, but no more than half of --max-size. */
enum { LOG_BUDGET = 64 << 20, CHOSEN_LOG_BUDGET = 1 << 30 };

typedef enum {
    BEGIN,
    COMMIT,
    SET,
    ADD_PROPERTY,
    ADD_STEP,
    ADD_ARGUMENT,
    ADD_BUFFER,
    SET_CALLER,
    SET_SHAPE,
    ADD_OPERAND,
    ADD_SUMMARY,
    RETYPE_SUMMARIES,
    END_BUFFER,
    ADD_PAGE,
    SAME_PAGE,
    FIND_CUT,
    LAUNCH_OF,
    NEXT_PAGES,
    DROP_VERSIONS,
    DROP_DEAD_PAGES,
    DROP_DEAD_BUFFERS,
    MOVE_BUFFERS,
    DROP_ARGUMENTS,
    DROP_OPERANDS,
    DROP_OLD_SUMMARIES,
    DROP_DEAD_SUMMARIES,
    DROP_STEPS,
    STATEMENT_COUNT
} Statement;

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const statement_texts[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN",
    [COMMIT] = "COMMIT",
    [SET] = "REPLACE INTO run VALUES (?, ?)",
    [ADD_PROPERTY] = "INSERT INTO properties VALUES (?, ?)",
    [ADD_STEP] = "REPLACE INTO steps (step, kind, launch, name, round, phase, seconds, grid_x,"
                 " grid_y, grid_z, block_x, block_y, block_z, shared_bytes, device, stream, note,"
                 " signature, process) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
                 " nullif(?, ''), nullif(?, ''), ?)",
    [ADD_ARGUMENT] = "INSERT INTO arguments VALUES (?, ?, ?, ?, ?, nullif(?, 0))",
    [ADD_BUFFER] = "INSERT INTO buffers (buffer, name, place, type, rows, columns, page_bytes,"
                   " first_step, device, address, unnamed, marked, tensor)"
                   " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (buffer) DO UPDATE"
                   " SET name = ?2, type = ?4, rows = ?5, columns = ?6, unnamed = ?11,"
                   " tensor = ?13, shape = NULL, strides = NULL",
    [SET_CALLER] = "UPDATE steps SET file = nullif(?, ''), line = nullif(?, 0),"
                   " operator = nullif(?, '') WHERE step = ?",
    [SET_SHAPE] = "UPDATE buffers SET shape = ?, strides = nullif(?, '') WHERE buffer = ?",
    [ADD_OPERAND] = "REPLACE INTO operands VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)",
    [ADD_SUMMARY] = "REPLACE INTO summaries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    [RETYPE_SUMMARIES] = "UPDATE summaries SET (type, least, greatest, nans, plus_infinities,"
                         " minus_infinities) = (?, ?, ?, ?, ?, ?) WHERE buffer = ? AND digest = ?",
    [END_BUFFER] = "UPDATE buffers SET last_step = ? WHERE buffer = ?",
    [ADD_PAGE] = "REPLACE INTO pages (buffer, page, step, data, rowid) VALUES (?, ?, ?, ?, ?)",
    [SAME_PAGE] =
        "SELECT data = ? FROM pages WHERE buffer = ? AND page = ? ORDER BY step DESC LIMIT 1",
    [FIND_CUT] = "SELECT step FROM steps WHERE launch >= ? ORDER BY step LIMIT 1",
    [LAUNCH_OF] = "SELECT launch FROM steps WHERE step = ?",
    [NEXT_PAGES] = "SELECT rowid FROM pages WHERE rowid > ? AND step > ? ORDER BY rowid LIMIT 1",
    [DROP_VERSIONS] = "DELETE FROM pages WHERE rowid IN (SELECT old.rowid FROM pages new CROSS JOIN"
                      " pages old USING (buffer, page) WHERE new.rowid > ? AND new.rowid < ?"
                      " AND old.step < new.step)",
    [DROP_DEAD_PAGES] =
        "DELETE FROM pages WHERE buffer IN (SELECT buffer FROM buffers WHERE last_step < ?)",
    [DROP_DEAD_BUFFERS] = "DELETE FROM buffers WHERE last_step < ?",
    [MOVE_BUFFERS] = "UPDATE buffers SET first_step = ?1 WHERE first_step < ?1",
    [DROP_ARGUMENTS] = "DELETE FROM arguments WHERE step <= ?",
    [DROP_OPERANDS] = "DELETE FROM operands WHERE step <= ?",
    [DROP_OLD_SUMMARIES] = "DELETE FROM summaries WHERE (buffer, step) IN (SELECT buffer, old.step"
                           " FROM summaries new CROSS JOIN summaries old USING (buffer)"
                           " WHERE new.step BETWEEN (SELECT min(step) FROM steps) AND ?"
                           " AND old.step < new.step)",
    [DROP_DEAD_SUMMARIES] =
        "DELETE FROM summaries WHERE buffer IN (SELECT buffer FROM buffers WHERE last_step < ?)",
    [DROP_STEPS] = "DELETE FROM steps WHERE step <= ?",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

typedef struct {
    int64_t buffer, page;
    const void *data;
    const void *before; /* if `data` is the same as this, the page is not stored; may be NULL */
    size_t bytes, packed_bytes;
} QueuedPage;

/* It is large, but touches only as much as it is given. */
struct TraceWriter {
    ProgramTraceSetup setup; /* of an algorithm's trace, only the path */
    bool program, in_place, has_insides, version_2;
    OutputFile file; /* until it is put in place */
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    Failure failure;
    Snapshot *latest;
    int64_t step, launch; /* being written */
    StepKind kind;        /* of that step */
    bool stores_again;    /* it ends a buffer's summaries, so each of its pages is kept */
    size_t step_bytes;    /* of its pages and logs */
    Disk disk;            /* of a program's trace */
    size_t file_page_bytes;
    bool within_share;           /* `setup.max_size` is the disk's share */
    bool reserving;              /* a quarter of that is kept back */
    bool crowded;                /* the disk has no more than its reserve */
    int64_t page_rows;           /* rows of pages are numbered in the order of their steps */
    int64_t cut_launch, cut_row; /* the last of each that --last has folded into the gap */
    size_t log_bytes, queued;
    QueuedPage queue[BATCH_PAGES];
    ZSTD_CCtx *contexts[MAX_THREADS];
    char plain[BATCH_PAGES][WRITER_PAGE_BYTES]; /* for writer_page */
    char packed[BATCH_PAGES][ZSTD_COMPRESSBOUND(WRITER_PAGE_BYTES)];
};

static const char *label(const TraceWriter *writer) {
    return writer->setup.path ? writer->setup.path : "the history to a temporary file";
}

static bool check(TraceWriter *writer, bool ok) {
    if (ok || writer->failure.status)
        return ok;
    int code = sqlite3_errcode(writer->database), cause = sqlite3_system_errno(writer->database);
    bool limit = code == SQLITE_FULL && writer->setup.max_size && errno != ENOSPC;
    return fail(&writer->failure, limit ? STATUS_NEGATIVE : STATUS_SYSTEM, "cannot write %s: %s",
                label(writer),
                code == SQLITE_IOERR && cause              ? strerror(cause)
                : code == SQLITE_OK || code == SQLITE_DONE ? "out of memory"
                                                           : sqlite3_errmsg(writer->database));
}

/* Hands the writer's first error, if it has one, to the caller. */
static bool succeeded(const TraceWriter *writer, Failure *failure) {
    return !writer->failure.status ||
           fail(failure, writer->failure.status, "%s", writer->failure.message);
}

/* SQLite tells a full disk from its own limit only through errno. */
#define RUN(writer, statement, ...)                                                                \
    (!(writer)->failure.status &&                                                                  \
     (errno = 0, check(writer, database_run((writer)->statements[statement], NULL, __VA_ARGS__))))

static bool execute(TraceWriter *writer, const char *sql) {
    return check(writer, sqlite3_exec(writer->database, sql, NULL, NULL, NULL) == SQLITE_OK);
}

/* Asked before each write, since others may be filling the disk too. */
static bool claim_room(TraceWriter *writer, size_t bytes) {
    size_t waiting = MIN(writer->step_bytes, CACHE_BYTES);
    writer->step_bytes += bytes;
    if (!writer->failure.status &&
        (writer->crowded = !disk_has_room(&writer->disk, waiting + bytes)))
        failure_set(&writer->failure, STATUS_SYSTEM, "cannot write %s: the disk is nearly full",
                    label(writer));
    return !writer->failure.status;
}

/* ---- Rows ---- */

void writer_set(TraceWriter *writer, const char *name, const char *value) {
    (void)RUN(writer, SET, "tt", name, value);
}

void writer_set_number(TraceWriter *writer, const char *name, int64_t value) {
    (void)RUN(writer, SET, "ti", name, value);
}

/* Marks the trace, with the step under way, as one that a reader of version 1 must refuse. */
static void need_version_2(TraceWriter *writer) {
    if (!writer->failure.status && !writer->version_2)
        writer->version_2 = execute(writer, "PRAGMA user_version = 2");
}

/* The last columns of `steps` and `buffers` are a program's, and are otherwise left NULL. */
static void add_step(TraceWriter *writer, const Frame *step) {
    const Launch *launch = &step->launch;
    Extent grid = launch->shape.grid, block = launch->shape.block;
    const Call *call = &step->call;
    (void)RUN(writer, ADD_STEP, writer->program ? "ititiidiiiiiiiiitti" : "ititiidiiiiii",
              step->number, step_kind_name(step->kind), step->launch_number, launch->kernel,
              (int64_t)launch->round, (int64_t)launch->phase, step->seconds, (int64_t)grid.x,
              (int64_t)grid.y, (int64_t)grid.z, (int64_t)block.x, (int64_t)block.y,
              (int64_t)block.z, call->shared_bytes, (int64_t)call->device, (int64_t)call->stream,
              call->note, call->signature, (int64_t)call->process);
    if ((call->file && *call->file) || (call->operation && *call->operation))
        (void)RUN(writer, SET_CALLER, "titi", call->file, (int64_t)call->line, call->operation,
                  step->number);
    if (step->kind == STEP_CHECKPOINT)
        need_version_2(writer);
}

static void add_start(TraceWriter *writer, int64_t number) {
    add_step(
        writer,
        &(Frame){.number = number, .kind = STEP_START, .launch.kernel = "", .call.device = -1});
}

typedef struct {
    char text[MAX_RANK * 21 + 1];
} NumberList;

/* "2,3,4" */
static const char *list_numbers(NumberList *list, const int64_t *numbers, size_t count) {
    char *end = list->text;
    *end = '\0';
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, i ? ",%" PRId64 : "%" PRId64, numbers[i]);
    return list->text;
}

static void set_shape(TraceWriter *writer, int64_t id, const Dimensions *dimensions) {
    int64_t sizes[MAX_RANK], strides[MAX_RANK];
    NumberList lists[2];
    for (size_t i = 0; i < dimensions->rank; i++) {
        sizes[i] = (int64_t)dimensions->sizes[i];
        strides[i] = (int64_t)dimensions_stride(dimensions, i);
    }
    (void)RUN(writer, SET_SHAPE, "tti", list_numbers(&lists[0], sizes, dimensions->rank),
              list_numbers(&lists[1], strides, dimensions->permuted ? dimensions->rank : 0), id);
    if (dimensions->rank > 2 || dimensions->permuted)
        need_version_2(writer);
}

void writer_buffer(TraceWriter *writer, const BufferRow *row) {
    const Buffer *buffer = &row->buffer;
    (void)RUN(writer, ADD_BUFFER, writer->program ? "itttiiiiiiiii" : "itttiiii", buffer->id,
              buffer->name, row->place, element_name(buffer->type), (int64_t)buffer->rows,
              (int64_t)buffer->columns, (int64_t)row->page_bytes, writer->step,
              (int64_t)row->device, (int64_t)row->address, (int64_t)buffer->unnamed,
              (int64_t)buffer->marked, (int64_t)buffer->tensor);
    if (buffer->dimensions)
        set_shape(writer, buffer->id, buffer->dimensions);
}

void writer_operand(TraceWriter *writer, int64_t step, int position, const TensorView *operand) {
    NumberList lists[2];
    (void)RUN(writer, ADD_OPERAND, "iitiittti", step, (int64_t)position, operand->name,
              operand->buffer, operand->offset, element_name(operand->type),
              list_numbers(&lists[0], operand->sizes, operand->rank),
              list_numbers(&lists[1], operand->strides, operand->rank), (int64_t)operand->output);
}

/* Columns that are not bound are NULL. */
void writer_summary(TraceWriter *writer, int64_t step, int64_t id, const Summary *summary) {
    need_version_2(writer);
    if (writer->failure.status)
        return;
    sqlite3_clear_bindings(writer->statements[ADD_SUMMARY]);
    if (summary_has_figures(summary))
        (void)RUN(writer, ADD_SUMMARY, "iiiitddiii", id, step, (int64_t)0, (int64_t)summary->digest,
                  element_name(summary->type), summary->least, summary->greatest,
                  (int64_t)summary->nans, (int64_t)summary->plus_infinities,
                  (int64_t)summary->minus_infinities);
    else
        (void)RUN(writer, ADD_SUMMARY, summary ? "iiii" : "iii", id, step, (int64_t)0,
                  summary ? (int64_t)summary->digest : 0);
}

void writer_retype_summaries(TraceWriter *writer, int64_t id, const Summary *summary) {
    if (summary_has_figures(summary))
        (void)RUN(writer, RETYPE_SUMMARIES, "tddiiiii", element_name(summary->type), summary->least,
                  summary->greatest, (int64_t)summary->nans, (int64_t)summary->plus_infinities,
                  (int64_t)summary->minus_infinities, id, (int64_t)summary->digest);
}

void writer_stored_again(TraceWriter *writer, int64_t id) {
    if (writer->failure.status)
        return;
    sqlite3_clear_bindings(writer->statements[ADD_SUMMARY]);
    writer->stores_again = true;
    (void)RUN(writer, ADD_SUMMARY, "iii", id, writer->step, (int64_t)1);
}

void writer_end_buffer(TraceWriter *writer, int64_t id) {
    (void)RUN(writer, END_BUFFER, "ii", writer->step - 1, id);
}

static void add_number(TraceWriter *writer, int position, const Argument *argument, int64_t value) {
    (void)RUN(writer, ADD_ARGUMENT, "iittii", writer->step, (int64_t)position, argument->name,
              argument->type, value, argument->buffer);
}

void writer_argument(TraceWriter *writer, int position, const Argument *argument, int64_t offset) {
    if (argument->buffer)
        add_number(writer, position, argument, offset);
    else
        (void)RUN(writer, ADD_ARGUMENT, "iittti", writer->step, (int64_t)position, argument->name,
                  argument->type, argument->text, (int64_t)0);
}

void writer_inside(TraceWriter *writer, const Inside *inside) {
    writer->has_insides = true;
    claim_room(writer, inside ? inside_log_bytes(inside) : 0);
    errno = 0;
    if (!writer->failure.status && check(writer, inside && inside_store(writer->database, inside)))
        writer->log_bytes += inside_log_bytes(inside);
}

size_t writer_log_space(const TraceWriter *writer, const BlockChoice *choice) {
    size_t budget = choice->all || choice->count ? CHOSEN_LOG_BUDGET : LOG_BUDGET;
    if (writer->setup.max_size && budget > writer->setup.max_size / 2)
        budget = writer->setup.max_size / 2;
    return budget > writer->log_bytes ? budget - writer->log_bytes : 0;
}

/* ---- Pages ---- */

static bool compress_page(TraceWriter *writer, size_t index) {
    QueuedPage *page = &writer->queue[index];
    if (page->before && !memcmp(page->data, page->before, page->bytes))
        return true;
    ZSTD_CCtx **context = &writer->contexts[omp_get_thread_num()];
    if (!*context) {
        if (!(*context = ZSTD_createCCtx()))
            return false;
        ZSTD_CCtx_setParameter(*context, ZSTD_c_checksumFlag, 1);
        ZSTD_CCtx_setParameter(*context, ZSTD_c_compressionLevel, 1);
    }
    page->packed_bytes = ZSTD_compress2(*context, writer->packed[index], sizeof *writer->packed,
                                        page->data, page->bytes);
    return !ZSTD_isError(page->packed_bytes);
}

static int thread_count(size_t pages) {
    int threads = pages > FEW_PAGES ? omp_get_max_threads() : 1;
    return threads < MAX_THREADS ? threads : MAX_THREADS;
}

/* A checkpoint's copies come whole, and equal bytes pack alike. */
static bool is_stored(TraceWriter *writer, size_t index) {
    const QueuedPage *page = &writer->queue[index];
    int64_t same = 0;
    return writer->kind == STEP_CHECKPOINT && !writer->stores_again &&
           database_run(writer->statements[SAME_PAGE], &same, "bii", writer->packed[index],
                        page->packed_bytes, page->buffer, page->page) &&
           same;
}

static void flush_pages(TraceWriter *writer) {
    size_t count = writer->failure.status ? 0 : writer->queued;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(count)) reduction(&& : ok)
    for (size_t i = 0; i < count; i++)
        ok = ok && compress_page(writer, i);
    size_t bytes = 0;
    for (size_t i = 0; ok && i < count; i++)
        bytes += writer->queue[i].packed_bytes;
    if (check(writer, ok))
        claim_room(writer, bytes);
    for (size_t i = 0; i < count && !writer->failure.status; i++) {
        const QueuedPage *page = &writer->queue[i];
        if (page->packed_bytes && !is_stored(writer, i))
            (void)RUN(writer, ADD_PAGE, "iiibi", page->buffer, page->page, writer->step,
                      writer->packed[i], page->packed_bytes, ++writer->page_rows);
    }
    writer->queued = 0;
}

static QueuedPage *queue_page(TraceWriter *writer, QueuedPage page) {
    if (writer->queued == BATCH_PAGES)
        flush_pages(writer);
    writer->queue[writer->queued] = page;
    return &writer->queue[writer->queued++];
}

char *writer_page(TraceWriter *writer, int64_t id, uint64_t page, size_t bytes) {
    QueuedPage *queued = queue_page(writer, (QueuedPage){id, (int64_t)page, .bytes = bytes});
    char *data = writer->plain[queued - writer->queue];
    queued->data = data;
    return data;
}

/* ---- Files ---- */

static bool open_database(TraceWriter *writer, const char *path) {
    return check(writer, database_open(path ? path : "", SQLITE_OPEN_READWRITE, &writer->database));
}

static void prepare_statements(TraceWriter *writer) {
    for (int i = 0; i < STATEMENT_COUNT && !writer->failure.status; i++) {
        writer->statements[i] = database_query(writer->database, statement_texts[i], "");
        check(writer, writer->statements[i]);
    }
}

static void close_database(TraceWriter *writer) {
    for (int i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(writer->statements[i]);
    memset(writer->statements, 0, sizeof writer->statements);
    database_close(writer->database);
    writer->database = NULL;
}

static bool create_file(TraceWriter *writer) {
    const char *path = writer->setup.path;
    Failure *failure = &writer->failure;
    return files_check_extension(path, writer->program ? "record" : "--trace", ".wwt .db .sqlite",
                                 failure) &&
           files_create_private(path, writer->program ? READERS_OWNER : READERS_OF_INPUTS,
                                &writer->file, failure) &&
           (writer->file.temporary ||
            fail(failure, STATUS_INPUT, "%s: a trace can only be saved to an ordinary file",
                 path)) &&
           database_may_replace(path, writer->program, failure);
}

/* An unfinished file is renamed into place or thrown away, so it needs no journal on the disk.
 * Nothing is synced step by step: what a killed process has written stays written. The lock is
 * kept, which spares each step several system calls. */
#define UNSYNCED                                                                                   \
    "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA locking_mode = EXCLUSIVE;"

static TraceWriter *open_empty(const ProgramTraceSetup *setup, bool program, Failure *failure) {
    TraceWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        return NULL;
    }
    writer->setup = *setup;
    writer->program = program;
    /* Each table and index takes a page even when it is empty, which a small limit cannot spare. */
    writer->file_page_bytes = setup->max_size && setup->max_size < 1 << 20 ? 1024 : 4096;
    char sql[192];
    snprintf(sql, sizeof sql, UNSYNCED "PRAGMA page_size = %zu; PRAGMA journal_mode = %s",
             writer->file_page_bytes, program ? "MEMORY" : "OFF");
    if ((!setup->path || create_file(writer)) && open_database(writer, writer->file.temporary))
        execute(writer, sql);
    if (program && setup->path && !writer->failure.status)
        disk_open(&writer->disk, writer->file.temporary);
    return writer;
}

static void create_tables(TraceWriter *writer) {
    if (!writer->failure.status && execute(writer, "BEGIN"))
        check(writer, database_create_tables(writer->database));
    prepare_statements(writer);
}

static TraceWriter *keep_if_sound(TraceWriter *writer, Failure *failure) {
    if (succeeded(writer, failure))
        return writer;
    writer_close(writer);
    return NULL;
}

static bool commit_file(TraceWriter *writer) {
    close_database(writer);
    if (writer->failure.status ||
        !database_may_replace(writer->setup.path, writer->program, &writer->failure))
        return false;
    database_clear_journal(writer->file.path);
    return files_commit(&writer->file, &writer->failure);
}

sqlite3 *writer_database(TraceWriter *writer) {
    return writer->database;
}

void writer_close(TraceWriter *writer) {
    if (!writer)
        return;
    close_database(writer);
    files_abandon(&writer->file);
    snapshot_release(writer->latest);
    for (int i = 0; i < MAX_THREADS; i++)
        ZSTD_freeCCtx(writer->contexts[i]);
    free(writer);
}

bool writer_copy(sqlite3 *trace, const char *path, Failure *failure) {
    int64_t program = 0, launched = 0;
    database_number(database_query(trace, "SELECT value = ? FROM run WHERE name = 'algorithm'", "t",
                                   ALGORITHM_PROGRAM),
                    &program);
    database_number(
        database_query(trace, "SELECT 1 FROM steps WHERE kind IN ('launch', 'fault', 'checkpoint')",
                       ""),
        &launched);
    if (program && !launched && !access(path, F_OK))
        return fail(failure, STATUS_INPUT, "no launch was recorded, so %s was not written", path);
    TraceWriter *writer = open_empty(&(ProgramTraceSetup){.path = path}, program, failure);
    int64_t bytes = 0;
    const char *size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    if (writer && database_number(database_query(trace, size, ""), &bytes))
        claim_room(writer, (size_t)bytes);
    if (!writer || !keep_if_sound(writer, failure))
        return false;
    if (!sqlite3_get_autocommit(trace)) /* a trace that is being written cannot be copied */
        sqlite3_exec(trace, "COMMIT", NULL, NULL, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(writer->database, "main", trace, "main");
    bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    check(writer, sqlite3_backup_finish(backup) == SQLITE_OK && copied);
    bool ok = commit_file(writer) || succeeded(writer, failure);
    writer_close(writer);
    return ok;
}

/* ---- An algorithm's frames, all in one transaction ---- */

TraceWriter *writer_create(const char *path, Failure *failure) {
    TraceWriter *writer = open_empty(&(ProgramTraceSetup){.path = path}, false, failure);
    if (!writer)
        return NULL;
    create_tables(writer);
    return keep_if_sound(writer, failure);
}

/* Without `before`, the buffer is new. */
static void add_contents(TraceWriter *writer, Buffer buffer, int64_t id, const char *place,
                         const char *before) {
    buffer.id = id;
    if (!before)
        writer_buffer(writer, &(BufferRow){buffer, place, .page_bytes = WRITER_PAGE_BYTES});
    size_t bytes = before == buffer.data ? 0 : buffer_bytes(&buffer);
    for (size_t at = 0; at < bytes; at += WRITER_PAGE_BYTES)
        queue_page(
            writer,
            (QueuedPage){id, (int64_t)(at / WRITER_PAGE_BYTES), (const char *)buffer.data + at,
                         before ? before + at : NULL,
                         .bytes = bytes - at < WRITER_PAGE_BYTES ? bytes - at : WRITER_PAGE_BYTES});
}

static void add_info(TraceWriter *writer, const TraceInfo *info) {
    writer_set(writer, "algorithm", info->algorithm);
    writer_set(writer, "title", info->title);
    writer_set(writer, "device", info->device);
    writer_set_number(writer, "gpu", info->gpu);
    writer_set_number(writer, "complete", 0);
    if (!writer->program) {
        writer_set(writer, "kernels", info->kernels);
        writer_set(writer, "source", info->source);
    }
    for (size_t i = 0; i < info->property_count; i++)
        (void)RUN(writer, ADD_PROPERTY, "ti", info->properties[i].name, info->properties[i].value);
    for (size_t i = 0; i < info->constant_count; i++)
        add_contents(writer, info->constants[i], -1 - (int64_t)i, "constant", NULL);
}

bool writer_append(TraceWriter *writer, Snapshot *snapshot, Failure *failure) {
    const Frame *frame = &snapshot->frame;
    const NamedValue *arguments = frame->launch.arguments;
    writer->step = frame->number;
    if (!writer->latest)
        add_info(writer, frame->info);
    for (size_t i = 0; i < frame->buffer_count; i++) {
        const Buffer *buffer = &frame->buffers[i];
        const Contents *before =
            snapshot_contents(writer->latest, buffer->id, buffer_bytes(buffer));
        add_contents(writer, *buffer, buffer->id, snapshot->holdings[i].on_gpu ? "device" : "host",
                     before ? before->data : NULL);
    }
    flush_pages(writer);
    add_step(writer, frame);
    for (int i = 0; i < LAUNCH_MAX_ARGUMENTS && arguments[i].name; i++)
        add_number(writer, i, &(Argument){.name = arguments[i].name, .type = "i64"},
                   arguments[i].value);
    if (!succeeded(writer, failure))
        return false;
    snapshot_release(writer->latest);
    writer->latest = snapshot_retain(snapshot);
    return true;
}

const Snapshot *writer_latest(const TraceWriter *writer) {
    return writer->latest;
}

bool writer_commit(TraceWriter *writer, Failure *failure) {
    writer_set_number(writer, "complete", 1);
    if (RUN(writer, COMMIT, "") && writer->file.path)
        commit_file(writer);
    return succeeded(writer, failure);
}

/* ---- A program's steps, a transaction each ---- */

static void limit_size(TraceWriter *writer, size_t spare_bytes) {
    char sql[64];
    size_t pages = (writer->setup.max_size - spare_bytes) / writer->file_page_bytes;
    if (writer->reserving)
        pages -= pages / 4;
    snprintf(sql, sizeof sql, "PRAGMA max_page_count = %zu", pages < INT_MAX ? pages : INT_MAX);
    if (writer->setup.max_size && !writer->failure.status)
        execute(writer, sql);
}

/* SQLite chooses a nameless file's folder, and tells only once it has written there. */
static void open_temporary_disk(TraceWriter *writer) {
    char *beside = NULL;
    sqlite3_db_cacheflush(writer->database);
    sqlite3_file_control(writer->database, NULL, SQLITE_FCNTL_TEMPFILENAME, &beside);
    if (beside)
        disk_open(&writer->disk, beside);
    sqlite3_free(beside);
}

TraceWriter *writer_create_program(const ProgramTraceSetup *setup, Failure *failure) {
    TraceWriter *writer = open_empty(setup, true, failure);
    if (!writer)
        return NULL;
    create_tables(writer);
    if (!setup->path && !writer->failure.status)
        open_temporary_disk(writer);
    if ((writer->within_share = !setup->max_size && writer->disk.share))
        writer->setup.max_size = MAX(writer->disk.share, WRITER_MIN_SIZE);
    claim_room(writer, 2 * (size_t)WRITER_MIN_SIZE);
    writer->step_bytes = 0;
    add_info(writer,
             &(TraceInfo){.algorithm = ALGORITHM_PROGRAM, .title = setup->title, .device = "CPU"});
    writer_set_number(writer, "public_title", 1);
    add_start(writer, 0);
    writer_end_step(writer);
    limit_size(writer, SPARE_FILE_BYTES);
    return keep_if_sound(writer, failure);
}

bool writer_is_in_place(const TraceWriter *writer) {
    return writer->in_place;
}

/* SQLite names a journal after the path that it opened, so the file is opened again. */
void writer_put_in_place(TraceWriter *writer) {
    char path[PATH_MAX];
    if (!writer->file.path || writer->failure.status)
        return;
    snprintf(path, sizeof path, "%s", writer->file.path);
    if ((writer->in_place = commit_file(writer)) && open_database(writer, path))
        execute(writer, "PRAGMA busy_timeout = 10000;" UNSYNCED "BEGIN EXCLUSIVE; COMMIT");
    prepare_statements(writer);
    limit_size(writer, SPARE_FILE_BYTES);
}

void writer_begin_step(TraceWriter *writer, const Frame *step) {
    writer->step = step->number;
    writer->launch = step->launch_number;
    writer->kind = step->kind;
    writer->stores_again = false;
    writer->step_bytes = 0;
    if (RUN(writer, BEGIN, ""))
        add_step(writer, step);
}

void writer_resume_step(TraceWriter *writer) {
    writer->step_bytes = 0;
    (void)RUN(writer, BEGIN, "");
}

void gap_name_launches(char *text, size_t size, int64_t first, int64_t last) {
    if (first == last)
        snprintf(text, size, "launch %" PRId64, first);
    else
        snprintf(text, size, "launches %" PRId64 " to %" PRId64, first, last);
}

/* All up to this launch becomes a start and a gap. Pages stay under the step that wrote them, and
 * only those go that a later version within the gap replaces, so the cost is that of one launch. */
static void drop_up_to(TraceWriter *writer, int64_t launch) {
    int64_t gap = 0, next_row = writer->page_rows + 1;
    if (!check(writer, database_run(writer->statements[FIND_CUT], &gap, "i", launch)))
        return;
    database_run(writer->statements[LAUNCH_OF], &launch, "i", gap); /* later, if it is in a gap */
    database_run(writer->statements[NEXT_PAGES], &next_row, "ii", writer->cut_row, gap);
    char launches[64];
    gap_name_launches(launches, sizeof launches, 1, launch);
    if (!(RUN(writer, DROP_VERSIONS, "ii", writer->cut_row, next_row) &&
          RUN(writer, DROP_OLD_SUMMARIES, "i", gap) && RUN(writer, DROP_DEAD_SUMMARIES, "i", gap) &&
          RUN(writer, DROP_OPERANDS, "i", gap) && RUN(writer, DROP_DEAD_PAGES, "i", gap) &&
          RUN(writer, DROP_DEAD_BUFFERS, "i", gap) && RUN(writer, MOVE_BUFFERS, "i", gap) &&
          RUN(writer, DROP_ARGUMENTS, "i", gap) && RUN(writer, DROP_STEPS, "i", gap) &&
          check(writer, !writer->has_insides ||
                            inside_drop_up_to(writer->database, gap, &writer->log_bytes))))
        return;
    add_start(writer, gap - 1);
    add_step(writer, &(Frame){.number = gap,
                              .kind = STEP_GAP,
                              .launch_number = launch,
                              .launch.kernel = GAP_NAME,
                              .call = {.note = launches, .device = -1}});
    writer->cut_row = next_row - 1;
    writer->cut_launch = launch;
}

void writer_undo_step(TraceWriter *writer) {
    writer->queued = 0;
    writer->version_2 = false; /* the mark may be among what is undone */
    if (writer->database && !sqlite3_get_autocommit(writer->database))
        sqlite3_exec(writer->database, "ROLLBACK", NULL, NULL, NULL);
}

bool writer_end_step(TraceWriter *writer) {
    flush_pages(writer);
    if (writer->setup.last && writer->launch - writer->setup.last > writer->cut_launch &&
        (writer->kind == STEP_LAUNCH || writer->kind == STEP_FAULT) && !writer->failure.status)
        drop_up_to(writer, writer->launch - writer->setup.last);
    if (RUN(writer, COMMIT, ""))
        return true;
    writer_undo_step(writer);
    return false;
}

int64_t writer_count_checkpoints(const TraceWriter *writer) {
    int64_t count = 0;
    if (writer->database)
        database_number(database_query(writer->database,
                                       "SELECT count(*) FROM steps WHERE kind = 'checkpoint'", ""),
                        &count);
    return count;
}

Snippet writer_why_stopped(const TraceWriter *writer) {
    if (writer->failure.status == STATUS_NEGATIVE && writer->within_share)
        return snippet_of(
            "The trace reached a quarter of the free disk (%s), and the rest was left "
            "out; --max-size allows more, and --launches chooses.",
            memory_text((double)writer->setup.max_size).text);
    return snippet_of("%s, and the rest was left out.",
                      writer->failure.status == STATUS_NEGATIVE ? "The trace reached --max-size"
                      : writer->crowded                         ? "The disk was nearly full"
                                                                : "The trace could not be written");
}

const Failure *writer_failure(const TraceWriter *writer) {
    return &writer->failure;
}

void writer_keep_reserve(TraceWriter *writer) {
    writer->reserving = true;
    limit_size(writer, SPARE_FILE_BYTES);
}

bool writer_open_reserve(TraceWriter *writer) {
    if (!writer->reserving || (writer->failure.status && writer->failure.status != STATUS_NEGATIVE))
        return false;
    writer->reserving = false;
    writer->failure = (Failure){0};
    limit_size(writer, SPARE_FILE_BYTES);
    return true;
}

void writer_try_again(TraceWriter *writer) {
    if (!writer->statements[STATEMENT_COUNT - 1]) /* the file could not be opened again */
        return;
    writer->failure = (Failure){0};
    writer->disk = (Disk){0};
    writer->reserving = false;
    limit_size(writer, 0);
}
