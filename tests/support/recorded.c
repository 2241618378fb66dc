/* Everything is read back as a viewer would, through a timeline. */
#include "tests/support/recorded.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "engine/trace/database.h"
#include "tests/support/seeded.h"

const char *recorded_program(const char *name) {
    static char paths[4][PATH_MAX];
    static unsigned next;
    char *path = paths[next++ % 4];
    const char *program = suite_program();
    snprintf(path, PATH_MAX, "%.*s/programs/%s", (int)(strrchr(program, '/') - program), program,
             name);
    return path;
}

const char *recorded_path(void) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", suite_scratch("recorded.wwt"));
    return path;
}

void recorded_need_gpu(void) {
    if (!program_has_gpu())
        skip();
}

Timeline *recorded_open(void) {
    Failure failure = {0};
    Timeline *timeline = timeline_open(recorded_path(), 0, &failure);
    assert_succeeded(timeline, &failure);
    return timeline;
}

static const Buffer *with_id(const Frame *frame, int64_t id) {
    for (size_t i = 0; i < frame->buffer_count; i++)
        if (frame->buffers[i].id == id)
            return &frame->buffers[i];
    return NULL;
}

static void outline_buffers(const Frame *frame, FILE *text) {
    const Frame *previous = frame->previous;
    for (size_t i = 0; i < previous->buffer_count; i++)
        if (!with_id(frame, previous->buffers[i].id))
            fprintf(text, " -%s", previous->buffers[i].name);
    for (size_t i = 0; i < frame->buffer_count; i++) {
        const Buffer *buffer = &frame->buffers[i], *before = with_id(previous, buffer->id);
        size_t index = 0;
        while (before && index < buffer_count(buffer) && !buffer_changed(buffer, before, index))
            index++;
        if (!before)
            fprintf(text, " +%s", buffer->name);
        else if (index < buffer_count(buffer))
            fprintf(text, " %s[%zu]=%s", buffer->name, index, buffer_text(buffer, index).text);
    }
}

const char *recorded_outline(void) {
    static char *outline;
    size_t size;
    free(outline);
    FILE *text = open_memstream(&outline, &size);
    Timeline *timeline = recorded_open();
    for (int64_t number = 1, total = settled(timeline).total; number <= total; number++) {
        const Frame *frame = frame_at(timeline, number);
        const Call *call = &frame->call;
        fprintf(text, "%d %s%s", (int)frame->launch_number,
                frame->kind == STEP_FAULT ? "fault " : "", frame->launch.kernel);
        for (size_t i = 0; i < call->argument_count; i++)
            fprintf(text, "%s%s%s", i ? ", " : "(", call->arguments[i].text,
                    i + 1 == call->argument_count ? ")" : "");
        if (*call->note)
            fprintf(text, " [%s]", call->note);
        outline_buffers(frame, text);
        fputc('\n', text);
    }
    timeline_close(timeline);
    fclose(text);
    return outline;
}

const char *recorded_query(const char *sql) {
    static char answer[1024];
    sqlite3 *database;
    assert_int_equal(sqlite3_open(recorded_path(), &database), SQLITE_OK);
    sqlite3_stmt *row = database_query(database, sql, "");
    if (!row)
        fail_msg("%s", sqlite3_errmsg(database));
    snprintf(answer, sizeof answer, "%s",
             sqlite3_step(row) == SQLITE_ROW ? database_text(row, 0) : "");
    sqlite3_finalize(row);
    sqlite3_close(database);
    return answer;
}
