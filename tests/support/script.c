/* A scripted trace, written by the documented schema. */
#include "tests/support/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "engine/trace/database.h"
#include "engine/trace/writer.h"
#include "tests/support/seeded.h"

enum { MOST_BUFFERS = 8 };

static struct {
    const char *name;
    TraceWriter *writer;
    sqlite3 *database;
    bool on_host;
    int64_t step, launch, count;
    Buffer buffers[MOST_BUFFERS];
} script;

void script_sql(const char *sql) {
    assert_int_equal(sqlite3_exec(script.database, sql, NULL, NULL, NULL), SQLITE_OK);
}

void script_begin(const char *name, bool on_host) {
    Failure failure = {0};
    memset(&script, 0, sizeof script);
    script.name = name;
    script.on_host = on_host;
    assert_succeeded((script.writer = writer_create(suite_scratch(name), &failure)), &failure);
    script.database = writer_database(script.writer);
    script_sql("INSERT INTO run VALUES ('algorithm', 'program'), ('title', './scripted'),"
               " ('device', 'CPU'), ('gpu', 0), ('complete', 0)");
    script_step(STEP_START, "");
}

void *script_buffer(Buffer buffer) {
    char name[32];
    void *memory = malloc(buffer_bytes(&buffer));
    assert_true(memory && script.count < MOST_BUFFERS);
    buffer.data = memset(memory, buffer.marked ? MARKER_BYTE : 0, buffer_bytes(&buffer));
    script.buffers[script.count++] = buffer;
    snprintf(name, sizeof name, "alloc%d", (int)script.count);
    assert_true(database_do(database_query(
        script.database,
        "INSERT INTO buffers (buffer, name, place, type, rows, columns, page_bytes, first_step,"
        " unnamed, marked) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "itttiiiiii", script.count, buffer.name ? buffer.name : name,
        script.on_host ? "host" : "device", element_name(buffer.type), (int64_t)buffer.rows,
        (int64_t)buffer.columns, (int64_t)MAX_PAGE_BYTES, script.step, (int64_t)!buffer.name,
        (int64_t)buffer.marked)));
    return memory;
}

/* Unless it is as it was. */
static void write_page(int64_t id) {
    const Buffer *buffer = &script.buffers[id - 1];
    size_t room = ZSTD_compressBound(buffer_bytes(buffer));
    void *packed = malloc(room);
    size_t size = ZSTD_compress(packed, room, buffer->data, buffer_bytes(buffer), 1);
    sqlite3_stmt *insert =
        database_query(script.database,
                       "INSERT INTO pages SELECT ?1, 0, ?2, ?3 WHERE ?3 IS NOT"
                       " (SELECT data FROM pages WHERE buffer = ?1 ORDER BY step DESC LIMIT 1)",
                       "ii", id, script.step);
    sqlite3_bind_blob64(insert, 3, packed, size, free);
    assert_true(database_do(insert));
}

void script_step(StepKind kind, const char *name) {
    bool launch = kind == STEP_LAUNCH || kind == STEP_FAULT;
    script.launch += kind == STEP_GAP ? 2 : launch;
    for (int64_t id = 1; id <= script.count; id++)
        write_page(id);
    assert_true(database_do(database_query(
        script.database,
        "INSERT INTO steps (step, kind, launch, name, round, phase, seconds, grid_x, block_x,"
        " device, note) VALUES (?, ?, ?, ?, 0, 0, 0, ?5, 32 * ?5, ?, ?)",
        "ititiit", script.step++, step_kind_name(kind), script.launch, name,
        (int64_t)(launch && !script.on_host), -(int64_t)script.on_host,
        kind == STEP_FAULT ? "an illegal address" : "")));
}

const char *script_end(void) {
    Failure failure = {0};
    assert_succeeded(writer_commit(script.writer, &failure), &failure);
    writer_close(script.writer);
    while (script.count--)
        free((void *)script.buffers[script.count].data);
    return suite_scratch(script.name);
}
