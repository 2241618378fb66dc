/* Stores each frame as its step and the pages that it changed. */
#include "engine/trace/writer.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "engine/files.h"
#include "engine/trace/database.h"

enum { PAGE_BYTES = 1 << 16, PAGES_AT_ONCE = 256, PACKED_BYTES = ZSTD_COMPRESSBOUND(PAGE_BYTES) };

static const char schema[] =
    "CREATE TABLE run (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE properties (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE steps (step INTEGER PRIMARY KEY, kind TEXT NOT NULL, launch INTEGER NOT NULL,"
    " name TEXT NOT NULL, round INTEGER NOT NULL, phase INTEGER NOT NULL, seconds REAL NOT NULL,"
    " grid_x INTEGER, grid_y INTEGER, grid_z INTEGER,"
    " block_x INTEGER, block_y INTEGER, block_z INTEGER,"
    " shared_bytes INTEGER, device INTEGER, stream INTEGER, note TEXT, signature TEXT,"
    " process INTEGER);"
    "CREATE INDEX faults ON steps (step) WHERE kind = 'fault';"
    "CREATE TABLE arguments (step INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,"
    " type TEXT NOT NULL, value, buffer INTEGER, PRIMARY KEY (step, position)) WITHOUT ROWID;"
    "CREATE TABLE buffers (buffer INTEGER PRIMARY KEY, name TEXT NOT NULL, place TEXT NOT NULL,"
    " type TEXT NOT NULL, rows INTEGER NOT NULL, columns INTEGER NOT NULL,"
    " page_bytes INTEGER NOT NULL, first_step INTEGER NOT NULL, last_step INTEGER,"
    " device INTEGER, address INTEGER, unnamed INTEGER, marked INTEGER);"
    "CREATE TABLE pages (buffer INTEGER NOT NULL, page INTEGER NOT NULL, step INTEGER NOT NULL,"
    " data BLOB NOT NULL, PRIMARY KEY (buffer, page, step));";

struct TraceWriter {
    OutputFile file; /* zero for a temporary trace */
    sqlite3 *database;
    sqlite3_stmt *insert_page;
    Snapshot *latest;
    size_t packed_sizes[PAGES_AT_ONCE]; /* 0 for a page that has not changed */
    char packed[PAGES_AT_ONCE][PACKED_BYTES];
};

static bool cannot_write(const TraceWriter *writer, Failure *failure) {
    int code = sqlite3_errcode(writer->database);
    bool own = code == SQLITE_OK || code == SQLITE_DONE;
    return fail(failure, STATUS_SYSTEM, "cannot write %s: %s",
                writer->file.path ? writer->file.path : "the history to a temporary file",
                own ? "out of memory" : sqlite3_errmsg(writer->database));
}

static bool execute(TraceWriter *writer, const char *sql) {
    return sqlite3_exec(writer->database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool open_database(TraceWriter *writer, const char *path, Failure *failure) {
    if (path && !files_create(path, &writer->file, failure))
        return false;
    if (path && !writer->file.temporary)
        return fail(failure, STATUS_INPUT, "%s: a trace can only be saved to an ordinary file",
                    path);
    /* The file is renamed into place or thrown away, so it needs no journal. */
    return (sqlite3_open(path ? writer->file.temporary : "", &writer->database) == SQLITE_OK &&
            execute(writer, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")) ||
           cannot_write(writer, failure);
}

static TraceWriter *open_empty(const char *path, Failure *failure) {
    TraceWriter *writer = calloc(1, sizeof *writer);
    if (!writer)
        failure_set(failure, STATUS_SYSTEM, "out of memory");
    else if (open_database(writer, path, failure))
        return writer;
    writer_close(writer);
    return NULL;
}

static bool create_tables(TraceWriter *writer) {
    char marks[96];
    snprintf(marks, sizeof marks, "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d",
             TRACE_APPLICATION_ID, TRACE_FORMAT_VERSION);
    return execute(writer, marks) && execute(writer, schema) &&
           (writer->insert_page =
                database_query(writer->database, "INSERT INTO pages VALUES (?, ?, ?, ?)", ""));
}

TraceWriter *writer_create(const char *path, Failure *failure) {
    TraceWriter *writer = open_empty(path, failure);
    if (!writer || create_tables(writer))
        return writer;
    cannot_write(writer, failure);
    writer_close(writer);
    return NULL;
}

/* Compresses those of `count` pages from `first` on that differ from `before`, if there is one. */
static bool pack_pages(TraceWriter *writer, const Buffer *buffer, const char *before, size_t first,
                       size_t count) {
    const char *data = buffer->data;
    size_t bytes = buffer_bytes(buffer);
    bool ok = true;
#pragma omp parallel if (count > 16) reduction(&& : ok)
    {
        ZSTD_CCtx *packer = ZSTD_createCCtx();
        ok = packer && !ZSTD_isError(ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1)) &&
             !ZSTD_isError(ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, 1));
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < count; i++) {
            size_t start = (first + i) * PAGE_BYTES;
            size_t size = bytes - start < PAGE_BYTES ? bytes - start : PAGE_BYTES;
            bool changed = ok && (!before || memcmp(data + start, before + start, size) != 0);
            writer->packed_sizes[i] = changed ? ZSTD_compress2(packer, writer->packed[i],
                                                               PACKED_BYTES, data + start, size)
                                              : 0;
            ok = ok && !ZSTD_isError(writer->packed_sizes[i]);
        }
        ZSTD_freeCCtx(packer);
    }
    return ok;
}

static bool insert_page(TraceWriter *writer, int64_t id, size_t page, int64_t step, size_t slot) {
    sqlite3_stmt *insert = writer->insert_page;
    sqlite3_reset(insert);
    sqlite3_bind_int64(insert, 1, id);
    sqlite3_bind_int64(insert, 2, (int64_t)page);
    sqlite3_bind_int64(insert, 3, step);
    sqlite3_bind_blob64(insert, 4, writer->packed[slot], writer->packed_sizes[slot], SQLITE_STATIC);
    return sqlite3_step(insert) == SQLITE_DONE;
}

static bool write_pages(TraceWriter *writer, int64_t id, int64_t step, const Buffer *buffer,
                        const void *before) {
    size_t pages =
        before == buffer->data ? 0 : (buffer_bytes(buffer) + PAGE_BYTES - 1) / PAGE_BYTES;
    for (size_t first = 0; first < pages; first += PAGES_AT_ONCE) {
        size_t count = pages - first < PAGES_AT_ONCE ? pages - first : PAGES_AT_ONCE;
        if (!pack_pages(writer, buffer, before, first, count))
            return false;
        for (size_t i = 0; i < count; i++)
            if (writer->packed_sizes[i] && !insert_page(writer, id, first + i, step, i))
                return false;
    }
    return true;
}

static bool write_new_buffer(TraceWriter *writer, int64_t id, int64_t step, const Buffer *buffer,
                             const char *place) {
    return database_do(database_query(
               writer->database,
               "INSERT INTO buffers (buffer, name, place, type, rows, columns, page_bytes,"
               " first_step) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
               "itttiiii", id, buffer->name, place, element_name(buffer->type),
               (int64_t)buffer->rows, (int64_t)buffer->columns, (int64_t)PAGE_BYTES, step)) &&
           write_pages(writer, id, step, buffer, NULL);
}

static bool write_info(TraceWriter *writer, const TraceInfo *info) {
    bool ok = database_do(database_query(
        writer->database,
        "INSERT INTO run VALUES ('algorithm', ?), ('title', ?), ('device', ?), ('gpu', ?),"
        " ('kernels', ?), ('source', ?), ('complete', 0)",
        "tttitt", info->algorithm, info->title, info->device, (int64_t)info->gpu, info->kernels,
        info->source));
    for (size_t i = 0; ok && i < info->property_count; i++)
        ok = database_do(database_query(writer->database, "INSERT INTO properties VALUES (?, ?)",
                                        "ti", info->properties[i].name, info->properties[i].value));
    for (size_t i = 0; ok && i < info->constant_count; i++)
        ok = write_new_buffer(writer, -1 - (int64_t)i, 0, &info->constants[i], "constant");
    return ok;
}

static bool write_step(TraceWriter *writer, const Frame *frame) {
    const Launch *launch = &frame->launch;
    Extent grid = launch->shape.grid, block = launch->shape.block;
    bool ok = database_do(database_query(
        writer->database,
        "INSERT INTO steps (step, launch, kind, name, round, phase, seconds, grid_x, grid_y, "
        "grid_z,"
        " block_x, block_y, block_z) VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "ittiidiiiiii", frame->number, frame->number ? "launch" : "start", launch->kernel,
        (int64_t)launch->round, (int64_t)launch->phase, frame->seconds, (int64_t)grid.x,
        (int64_t)grid.y, (int64_t)grid.z, (int64_t)block.x, (int64_t)block.y, (int64_t)block.z));
    for (int64_t i = 0; ok && i < LAUNCH_MAX_ARGUMENTS && launch->arguments[i].name; i++)
        ok = database_do(database_query(
            writer->database, "INSERT INTO arguments VALUES (?, ?, ?, 'i64', ?, NULL)", "iiti",
            frame->number, i, launch->arguments[i].name, launch->arguments[i].value));
    return ok;
}

bool writer_append(TraceWriter *writer, Snapshot *snapshot, Failure *failure) {
    const Frame *frame = &snapshot->frame;
    bool ok = writer->latest || write_info(writer, frame->info);
    for (size_t i = 0; ok && i < frame->buffer_count; i++) {
        const Buffer *buffer = &frame->buffers[i];
        const Holding *holding = &snapshot->holdings[i];
        Contents *before = snapshot_contents(writer->latest, holding->id, buffer_bytes(buffer));
        ok = before ? write_pages(writer, holding->id, frame->number, buffer, before->data)
                    : write_new_buffer(writer, holding->id, frame->number, buffer,
                                       holding->on_gpu ? "device" : "host");
    }
    if (!ok || !write_step(writer, frame))
        return cannot_write(writer, failure);
    snapshot_release(writer->latest);
    writer->latest = snapshot_retain(snapshot);
    return true;
}

const Snapshot *writer_latest(const TraceWriter *writer) {
    return writer->latest;
}

sqlite3 *writer_database(TraceWriter *writer) {
    return writer->database;
}

static void close_database(TraceWriter *writer) {
    sqlite3_finalize(writer->insert_page);
    sqlite3_close(writer->database);
    writer->insert_page = NULL;
    writer->database = NULL;
}

bool writer_commit(TraceWriter *writer, Failure *failure) {
    if (!execute(writer, "UPDATE run SET value = 1 WHERE name = 'complete'; COMMIT"))
        return cannot_write(writer, failure);
    if (!writer->file.path)
        return true;
    close_database(writer);
    return files_commit(&writer->file, failure);
}

void writer_close(TraceWriter *writer) {
    if (!writer)
        return;
    close_database(writer);
    files_abandon(&writer->file);
    snapshot_release(writer->latest);
    free(writer);
}

bool writer_copy(sqlite3 *trace, const char *path, Failure *failure) {
    TraceWriter *writer = open_empty(path, failure);
    if (!writer)
        return false;
    if (!sqlite3_get_autocommit(trace)) /* a trace that is being written cannot be copied */
        sqlite3_exec(trace, "COMMIT", NULL, NULL, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(writer->database, "main", trace, "main");
    bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    bool ok =
        (sqlite3_backup_finish(backup) == SQLITE_OK && copied) || cannot_write(writer, failure);
    close_database(writer);
    ok = ok && files_commit(&writer->file, failure);
    writer_close(writer);
    return ok;
}
