/* Reads and checks the rows of buffers, and unpacks their pages. Given a whole frame nearby, it
 * reads only the buffers that something happened to in between, and shares the others. */
#include "engine/trace/buffer_rows.h"

#include <string.h>
#include <sys/param.h>
#include <zstd.h>

#include "engine/base/device.h"
#include "engine/trace/rows.h"
#include "engine/trace/summary_rows.h"

enum { NEARBY_STEPS = 64 };
#define BUFFER_COLUMNS                                                                             \
    "SELECT buffer, name, place, type, rows, columns, page_bytes, unnamed, marked, "
#define LATER_COLUMNS "shape, strides, tensor"
#define SELECT_BUFFERS(reader, rest)                                                               \
    ((reader)->shaped ? BUFFER_COLUMNS LATER_COLUMNS " FROM buffers" rest                          \
                      : BUFFER_COLUMNS "NULL, NULL, NULL FROM buffers" rest)
#define IS_ALIVE "?1 BETWEEN first_step AND ifnull(last_step, ?1) AND place != 'constant'"
#define ALIVE " WHERE " IS_ALIVE
#define POINTED_AT " AND buffer IN (SELECT buffer FROM arguments WHERE step = ?2"

typedef struct {
    int64_t id;
    Buffer buffer; /* without data */
    bool on_gpu;
    size_t page_bytes;
    Dimensions dimensions; /* the buffer's, if it has any */
} StoredBuffer;

/* It must agree with the rows and columns. */
static bool read_shape(const char *shape, const char *strides, StoredBuffer *stored) {
    Dimensions *dimensions = &stored->dimensions;
    Buffer flat = stored->buffer;
    int64_t numbers[MAX_RANK];
    if ((dimensions->rank = read_numbers(shape, numbers, MAX_RANK, 0)) == SIZE_MAX)
        return false;
    for (size_t i = 0; i < dimensions->rank; i++)
        dimensions->sizes[i] = (size_t)numbers[i];
    return (!*strides || (read_numbers(strides, numbers, MAX_RANK, 0) == dimensions->rank &&
                          dimensions_set_strides(dimensions, numbers))) &&
           buffer_reshape(&stored->buffer, dimensions) && stored->buffer.rows == flat.rows &&
           stored->buffer.columns == flat.columns;
}

static bool describe_buffer(const TraceReader *reader, sqlite3_stmt *row, StoredBuffer *stored,
                            Failure *failure) {
    ElementType type = element_find(database_text(row, 3));
    int64_t rows = sqlite3_column_int64(row, 4), columns = sqlite3_column_int64(row, 5);
    int64_t page_bytes = sqlite3_column_int64(row, 6);
    if (type == ELEMENT_TYPE_COUNT || rows < 0 || columns < 0 || rows > MAX_BUFFER_BYTES ||
        columns > MAX_BUFFER_BYTES / (rows ? rows : 1) || page_bytes < MIN_PAGE_BYTES ||
        page_bytes > MAX_PAGE_BYTES)
        return damaged(reader, "a buffer has no valid type or size", failure);
    *stored = (StoredBuffer){sqlite3_column_int64(row, 0),
                             {.name = database_text(row, 1),
                              .type = type,
                              .rows = (size_t)rows,
                              .columns = (size_t)columns,
                              .unnamed = sqlite3_column_int(row, 7),
                              .marked = sqlite3_column_int(row, 8),
                              .tensor = sqlite3_column_int(row, 11)},
                             !strcmp(database_text(row, 2), "device"),
                             (size_t)page_bytes,
                             {0}};
    stored->buffer.id = stored->id;
    return sqlite3_column_type(row, 9) == SQLITE_NULL ||
           read_shape(database_text(row, 9), database_text(row, 10), stored) ||
           damaged(reader, "a buffer has no valid shape", failure);
}

static bool fits_memory(const TraceReader *reader, const StoredBuffer *stored, Failure *failure) {
    size_t bytes = buffer_bytes(&stored->buffer);
    return bytes < MAX_PAGE_BYTES || bytes < device_free_host_memory() ||
           out_of_memory(reader, failure);
}

static size_t page_count(const StoredBuffer *stored) {
    return (buffer_bytes(&stored->buffer) + stored->page_bytes - 1) / stored->page_bytes;
}

static int query_page(sqlite3_stmt *query, size_t page) {
    sqlite3_reset(query);
    sqlite3_bind_int64(query, sqlite3_bind_parameter_count(query), (int64_t)page);
    return sqlite3_step(query);
}

/* Unpacks the pages as of `step` into `data`. With `same`, only those for which `changes` finds a
 * row: the others are copied from there. */
static bool load_pages(const TraceReader *reader, const StoredBuffer *stored, int64_t step,
                       char *data, const char *same, sqlite3_stmt *changes, Failure *failure) {
    sqlite3_stmt *latest = database_query(reader->database,
                                          "SELECT data FROM pages WHERE buffer = ? AND step <= ?"
                                          " AND page = ? ORDER BY step DESC LIMIT 1",
                                          "ii", stored->id, step);
    ZSTD_DCtx *unpacker = ZSTD_createDCtx();
    bool ok = latest && unpacker;
    for (size_t page = 0; ok && page < page_count(stored); page++) {
        size_t start = page * stored->page_bytes, left = buffer_bytes(&stored->buffer) - start;
        size_t size = left < stored->page_bytes ? left : stored->page_bytes;
        if (same && query_page(changes, page) == SQLITE_DONE) {
            memcpy(data + start, same + start, size);
        } else if ((ok = query_page(latest, page) == SQLITE_ROW)) {
            const void *packed = sqlite3_column_blob(latest, 0);
            size_t packed_size = (size_t)sqlite3_column_bytes(latest, 0);
            ok = ZSTD_decompressDCtx(unpacker, data + start, size, packed, packed_size) == size;
        }
    }
    ZSTD_freeDCtx(unpacker);
    database_shelve(latest);
    return ok || damaged(reader, "a page of a buffer is missing or garbled", failure);
}

static Contents *load_contents(const TraceReader *reader, const StoredBuffer *stored, int64_t step,
                               const Snapshot *near, Ledger *ledger, Failure *failure) {
    size_t bytes = buffer_bytes(&stored->buffer), unchanged = 0;
    Contents *old = snapshot_contents(near, stored->id, bytes), *contents;
    sqlite3_stmt *changes =
        old ? database_query(reader->database,
                             "SELECT 1 FROM pages WHERE buffer = ?1 AND step > min(?2, ?3)"
                             " AND step <= max(?2, ?3) AND page = ?4",
                             "iii", stored->id, step, reader->base + near->frame.number)
            : NULL;
    while (changes && unchanged < page_count(stored) &&
           query_page(changes, unchanged) == SQLITE_DONE)
        unchanged++;
    if (changes && unchanged == page_count(stored)) {
        contents = contents_retain(old);
    } else if (!(contents = contents_create(bytes, ledger))) {
        out_of_memory(reader, failure);
    } else if (!load_pages(reader, stored, step, contents->data, changes ? old->data : NULL,
                           changes, failure)) {
        contents_release(contents);
        contents = NULL;
    }
    database_shelve(changes);
    return contents;
}

/* A snapshot in the making. */
typedef struct {
    const TraceReader *reader;
    Snapshot *snapshot;
    const Snapshot *near;
    bool sharing;     /* what has no row is as in `near` */
    size_t shared[2]; /* how far its buffers, and its unstored ones, have been gone through */
    sqlite3_stmt *summaries;
    Failure *failure;
} Loading;

static bool add_buffer(Loading *loading, StoredBuffer *stored) {
    const TraceReader *reader = loading->reader;
    Snapshot *snapshot = loading->snapshot;
    Failure *failure = loading->failure;
    Buffer buffer = stored->buffer;
    Summary summary;
    StoredState state =
        reader->shaped ? summary_rows_read(loading->summaries, &buffer, &summary) : STATE_STORED;
    if (state == STATE_DAMAGED)
        return damaged(reader, "a summary is garbled", failure);
    buffer.summary = state == STATE_SUMMARISED ? &summary : NULL;
    if (state != STATE_STORED)
        return snapshot_add_unstored(snapshot, &buffer) || out_of_memory(reader, failure);
    if (!fits_memory(reader, stored, failure))
        return false;
    Holding holding = {stored->id, stored->on_gpu,
                       load_contents(reader, stored, reader->base + snapshot->frame.number,
                                     loading->near, snapshot->ledger, failure)};
    return holding.contents &&
           (snapshot_add(snapshot, &buffer, holding) || out_of_memory(reader, failure));
}

/* Shares the buffers whose ids are below `*id`, and passes over the one that has it. With NULL it
 * shares the rest. */
static void share_up_to(Loading *loading, const int64_t *id) {
    for (int list = 0; loading->sharing && list < 2; list++) {
        const Frame *near = &loading->near->frame;
        const Buffer *buffers = list ? near->unstored : near->buffers;
        size_t count = list ? near->unstored_count : near->buffer_count;
        for (size_t *i = &loading->shared[list]; *i < count && (!id || buffers[*i].id <= *id); ++*i)
            if (!id || buffers[*i].id != *id)
                snapshot_share(loading->snapshot, loading->near, &buffers[*i]);
    }
}

static bool add_buffers(Loading *loading, sqlite3_stmt *rows, size_t count) {
    const TraceReader *reader = loading->reader;
    StoredBuffer stored;
    int status;
    while ((status = next_row(rows)) == SQLITE_ROW && count--) {
        int64_t id = sqlite3_column_int64(rows, 0);
        share_up_to(loading, &id);
        if ((!loading->sharing || sqlite3_column_int(rows, 12)) &&
            !(describe_buffer(reader, rows, &stored, loading->failure) &&
              add_buffer(loading, &stored)))
            return false;
    }
    share_up_to(loading, NULL);
    return status == SQLITE_DONE ||
           damaged(reader, sqlite3_errmsg(reader->database), loading->failure);
}

/* Those that began, ended, changed or were summarised between two steps, and whether they live. */
static sqlite3_stmt *query_changes(const TraceReader *reader, int64_t step, int64_t other) {
    return database_query(
        reader->database,
        BUFFER_COLUMNS LATER_COLUMNS
        ", " IS_ALIVE " FROM buffers WHERE buffer IN"
        " (SELECT buffer FROM buffers WHERE first_step > ?2 AND first_step <= ?3"
        " UNION ALL SELECT buffer FROM buffers WHERE last_step >= ?2 AND last_step < ?3"
        " UNION ALL SELECT buffer FROM summaries WHERE step > ?2 AND step <= ?3"
        " UNION ALL SELECT buffer FROM pages WHERE step > ?2 AND step <= ?3)"
        " ORDER BY buffer",
        "iii", step, MIN(step, other), MAX(step, other));
}

static sqlite3_stmt *query_buffers(const TraceReader *reader, int64_t step, BufferChoice choice) {
    if (choice.kind == ALL_BUFFERS)
        return database_query(reader->database, SELECT_BUFFERS(reader, ALIVE " ORDER BY buffer"),
                              "i", step);
    const char *sql =
        choice.kind == ONE_BUFFER ? SELECT_BUFFERS(reader, ALIVE " AND buffer = ?2")
        : reader->shaped
            ? SELECT_BUFFERS(reader, ALIVE POINTED_AT
                             " UNION SELECT buffer FROM operands WHERE step = ?2"
                             " UNION SELECT buffer FROM summaries WHERE step = ?2) ORDER BY buffer")
            : SELECT_BUFFERS(reader, ALIVE POINTED_AT ") ORDER BY buffer");
    return database_query(reader->database, sql, "ii", step, choice.key);
}

Snapshot *buffer_rows_load(const TraceReader *reader, const Frame *step, BufferChoice choice,
                           const Snapshot *near, Ledger *ledger, Failure *failure) {
    Loading loading = {reader, .near = near, .failure = failure};
    loading.sharing = choice.kind == ALL_BUFFERS && reader->shaped && near && near->whole &&
                      llabs(near->frame.number - step->number) <= NEARBY_STEPS;
    int64_t at = reader->base + step->number;
    sqlite3_stmt *rows = loading.sharing
                             ? query_changes(reader, at, reader->base + near->frame.number)
                             : query_buffers(reader, at, choice);
    size_t count = count_rows(rows);
    size_t stored = count + (loading.sharing ? near->frame.buffer_count : 0);
    size_t unstored = count + (loading.sharing ? near->frame.unstored_count : 0);
    loading.summaries = reader->shaped ? summary_rows_query(reader, step->number) : NULL;
    bool ok = (count <= MAX_ROWS || damaged(reader, "it has too many buffers", failure)) &&
              (((loading.snapshot = snapshot_create(step, stored, ledger)) &&
                (!reader->shaped || snapshot_reserve_unstored(loading.snapshot, unstored))) ||
               out_of_memory(reader, failure)) &&
              add_buffers(&loading, rows, count);
    database_shelve(loading.summaries);
    database_shelve(rows);
    if (!ok) {
        snapshot_release(loading.snapshot);
        return NULL;
    }
    loading.snapshot->whole = choice.kind == ALL_BUFFERS;
    return loading.snapshot;
}

bool buffer_rows_load_constants(TraceReader *reader, Failure *failure) {
    sqlite3_stmt *rows = database_query(
        reader->database, SELECT_BUFFERS(reader, " WHERE place = 'constant' ORDER BY buffer DESC"),
        "");
    int status;
    StoredBuffer stored;
    while ((status = next_row(rows)) == SQLITE_ROW &&
           describe_buffer(reader, rows, &stored, failure)) {
        stored.buffer.dimensions = NULL;
        if (!fits_memory(reader, &stored, failure))
            break;
        void *data = info_add_constant(reader->info, &stored.buffer);
        if (!(data || out_of_memory(reader, failure)) ||
            !load_pages(reader, &stored, 0, data, NULL, NULL, failure))
            break;
    }
    return read_all(reader, rows, status, failure);
}

static bool find_buffer(const TraceReader *reader, int64_t id, StoredBuffer *stored) {
    sqlite3_stmt *row =
        database_query(reader->database, SELECT_BUFFERS(reader, " WHERE buffer = ?"), "i", id);
    bool found = next_row(row) == SQLITE_ROW && describe_buffer(reader, row, stored, &(Failure){0});
    sqlite3_finalize(row);
    stored->buffer.name = NULL;
    return found;
}

bool reader_dimensions(const TraceReader *reader, int64_t id, Dimensions *dimensions) {
    StoredBuffer stored;
    bool found = find_buffer(reader, id, &stored) && stored.buffer.dimensions;
    if (found)
        *dimensions = stored.dimensions;
    return found;
}

bool reader_summary(const TraceReader *reader, int64_t number, int64_t id, Summary *summary) {
    StoredBuffer stored;
    if (!reader->shaped || !find_buffer(reader, id, &stored))
        return false;
    sqlite3_stmt *query = summary_rows_query(reader, number);
    bool found = summary_rows_read(query, &stored.buffer, summary) == STATE_SUMMARISED;
    sqlite3_finalize(query);
    return found;
}
