/* What the parts of the reader share: its limits, its failures, and going through rows. */
#pragma once

#include <stdlib.h>

#include "engine/trace/database.h"
#include "engine/trace/reader.h"

enum { MAX_ROWS = 1 << 16 }; /* buffers, arguments or operands, of one step */
#define MAX_LAUNCHES ((int64_t)1 << 48)
#define MAX_BUFFER_BYTES ((int64_t)1 << 44)

static inline bool damaged(const TraceReader *reader, const char *what, Failure *failure) {
    return fail(failure, STATUS_INPUT, "%s: this trace is damaged (%s)", reader->label, what);
}

static inline bool out_of_memory(const TraceReader *reader, Failure *failure) {
    return fail(failure, STATUS_SYSTEM, "%s: a frame does not fit in memory", reader->label);
}

static inline int next_row(sqlite3_stmt *rows) {
    return rows ? sqlite3_step(rows) : SQLITE_ERROR;
}

/* Shelves a statement whose rows were read until sqlite3_step gave `status`. */
static inline bool read_all(const TraceReader *reader, sqlite3_stmt *rows, int status,
                            Failure *failure) {
    if (status != SQLITE_DONE)
        damaged(reader, sqlite3_errmsg(reader->database), failure);
    database_shelve(rows);
    return status == SQLITE_DONE;
}

/* It stops one past MAX_ROWS, and leaves the statement at its start. */
static inline size_t count_rows(sqlite3_stmt *rows) {
    size_t count = 0;
    while (count <= MAX_ROWS && next_row(rows) == SQLITE_ROW)
        count++;
    sqlite3_reset(rows);
    return count;
}

/* Reads "2,3,4". Gives how many there are, or SIZE_MAX if it is no such list. */
static inline size_t read_numbers(const char *text, int64_t *numbers, size_t capacity,
                                  int64_t least) {
    size_t count = 0;
    for (char *end; *text; text = end + (*end == ',')) {
        const char *digit = text + (*text == '-');
        if (count == capacity || *digit < '0' || *digit > '9')
            return SIZE_MAX;
        int64_t number = numbers[count++] = strtoll(text, &end, 10);
        if (number < least || number > MAX_BUFFER_BYTES)
            return SIZE_MAX;
    }
    return count;
}
