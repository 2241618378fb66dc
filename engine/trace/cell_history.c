/* Walks the versions of a page, and tells of those in which one cell differs. */
#include "engine/trace/cell_history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "engine/trace/database.h"

static bool describe_step(const TraceReader *reader, sqlite3_stmt *steps, CellChange *change) {
    sqlite3_reset(steps);
    sqlite3_bind_int64(steps, 1, reader->base + change->number);
    if (sqlite3_step(steps) != SQLITE_ROW)
        return false;
    change->kind = step_kind_find(database_text(steps, 0));
    change->launch_number = sqlite3_column_int64(steps, 1);
    snprintf(change->name, sizeof change->name, "%s", database_text(steps, 2));
    return change->kind < STEP_KIND_COUNT;
}

static bool walk(const TraceReader *reader, const CellQuery *query, sqlite3_stmt *versions,
                 char *page, size_t page_bytes) {
    size_t size = element_size(query->buffer->type), at = query->index * size % page_bytes;
    sqlite3_stmt *steps =
        database_query(reader->database, "SELECT kind, launch, name FROM steps WHERE step = ?", "");
    ZSTD_DCtx *unpacker = ZSTD_createDCtx();
    CellChange change = {.first = true};
    int status = SQLITE_DONE;
    bool ok = steps && unpacker;
    while (ok && !(query->stop && *query->stop) &&
           (status = sqlite3_step(versions)) == SQLITE_ROW) {
        const void *packed = sqlite3_column_blob(versions, 1);
        size_t unpacked = ZSTD_decompressDCtx(unpacker, page, page_bytes, packed,
                                              (size_t)sqlite3_column_bytes(versions, 1));
        if (!(ok = !ZSTD_isError(unpacked) && at + size <= unpacked))
            break;
        change.before = change.after;
        memcpy(&change.after, page + at, size);
        change.number = sqlite3_column_int64(versions, 0);
        if (change.number >= query->from && (change.first || change.after != change.before) &&
            (!(ok = describe_step(reader, steps, &change)) ||
             !query->visit(query->context, &change)))
            break;
        change.first = false;
    }
    ZSTD_freeDCtx(unpacker);
    sqlite3_finalize(steps);
    return ok && (status == SQLITE_ROW || status == SQLITE_DONE);
}

bool cell_history(const TraceReader *reader, const CellQuery *query, Failure *failure) {
    int64_t id = query->buffer->id, page_bytes = 0;
    int64_t start = (int64_t)(query->index * element_size(query->buffer->type));
    database_number(database_query(reader->database,
                                   "SELECT page_bytes FROM buffers WHERE buffer = ?", "i", id),
                    &page_bytes);
    bool ok = page_bytes >= MIN_PAGE_BYTES && page_bytes <= MAX_PAGE_BYTES;
    char *page = ok ? malloc((size_t)page_bytes) : NULL;
    if (ok && !page)
        return fail(failure, STATUS_SYSTEM, "out of memory");
    /* It starts at the last version before `from`. One from before the buffer's first step was
     * left there by --last. */
    sqlite3_stmt *versions =
        ok ? database_query(reader->database,
                            "SELECT max(step, first_step) - ?4, data FROM pages JOIN buffers"
                            " USING (buffer) WHERE buffer = ?1 AND page = ?2 AND step >= ifnull("
                            "(SELECT max(step) FROM pages WHERE buffer = ?1 AND page = ?2"
                            " AND step < ?3 + ?4), 0) ORDER BY step",
                            "iiii", id, start / page_bytes, query->from, reader->base)
           : NULL;
    ok = versions && walk(reader, query, versions, page, (size_t)page_bytes);
    sqlite3_finalize(versions);
    free(page);
    return ok || fail(failure, STATUS_INPUT,
                      "%s: this trace is damaged (a page of a buffer is missing or garbled)",
                      reader->label);
}
