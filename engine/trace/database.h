/* What the writer and the reader of trace files share. docs/traces.md describes the format. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#include "engine/base/failure.h"

/* A trace is marked as version 1 until it holds something that a reader of that would get wrong. */
enum { TRACE_APPLICATION_ID = 0x57574c4b /* "WWLK" */, TRACE_FORMAT_VERSION = 2 };
enum { MIN_PAGE_BYTES = 1 << 10, MAX_PAGE_BYTES = 1 << 24 };

/* Opens a trace for reading, and protects it as an input. The connection is not disturbed when
 * another file takes the path. Close `database` even if this fails. */
bool database_open_trace(const char *path, sqlite3 **database, Failure *failure);
/* Refuses a trace that is being written, and any file that is not empty, not a trace and not named
 * as one. `program` says that the new trace is a recording. */
bool database_may_replace(const char *path, bool program, Failure *failure);
/* Call it before a new file takes the path, or an old journal would be played back onto that. */
void database_clear_journal(const char *absolute);

/* Opens a file that may come from anyone. Close `database` even if this fails. */
bool database_open(const char *path, int flags, sqlite3 **database);
bool database_create_tables(sqlite3 *database);

/* Prepares a statement and binds its parameters, one for each letter of `types`: i for int64_t,
 * d for double, t for text, b for a blob and its size_t length. NULL on failure. */
sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...);
/* Takes back such a statement, or NULL, so that the next query with its text need not be parsed.
 * Its connection must then end by database_close. */
void database_shelve(sqlite3_stmt *statement);
void database_close(sqlite3 *database);
/* Binds and runs a statement that is kept for use again. It gives no rows, or else `number`. */
bool database_run(sqlite3_stmt *statement, int64_t *number, const char *types, ...);
/* Runs a statement from database_query that gives no rows, and frees it. */
bool database_do(sqlite3_stmt *statement);
/* The same for one that gives a single number. */
bool database_number(sqlite3_stmt *statement, int64_t *number);
/* Never NULL. */
const char *database_text(sqlite3_stmt *statement, int column);
