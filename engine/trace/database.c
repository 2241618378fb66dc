/* The tables of a trace, and short forms of SQLite's calls. */
#include "engine/trace/database.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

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

bool database_create_tables(sqlite3 *database) {
    char marks[96];
    snprintf(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             TRACE_APPLICATION_ID, TRACE_FORMAT_VERSION);
    return sqlite3_exec(database, marks, NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_exec(database, schema, NULL, NULL, NULL) == SQLITE_OK;
}

bool database_create_file(const char *path, OutputFile *file, Failure *failure) {
    return files_create(path, file, failure) &&
           (file->temporary ||
            fail(failure, STATUS_INPUT, "%s: a trace can only be saved to an ordinary file", path));
}

/* The journal of a killed recording at that path would be played back onto the new file. */
bool database_commit_file(OutputFile *file, Failure *failure) {
    char journal[PATH_MAX + 16];
    snprintf(journal, sizeof journal, "%s-journal", file->path);
    if (!files_commit(file, failure))
        return false;
    remove(journal);
    return true;
}

bool database_open(const char *path, int flags, sqlite3 **database) {
    if (sqlite3_open_v2(path, database, flags | SQLITE_OPEN_FULLMUTEX, NULL) != SQLITE_OK)
        return false;
    sqlite3_db_config(*database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_exec(*database, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
    return true;
}

static bool bind(sqlite3_stmt *statement, const char *types, va_list values) {
    int status = SQLITE_OK;
    for (int i = 0; status == SQLITE_OK && types[i]; i++) {
        if (types[i] == 'i') {
            status = sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        } else if (types[i] == 'd') {
            status = sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        } else if (types[i] == 'b') {
            const char *data = va_arg(values, char *);
            status =
                sqlite3_bind_blob64(statement, i + 1, data, va_arg(values, size_t), SQLITE_STATIC);
        } else {
            status = sqlite3_bind_text(statement, i + 1, va_arg(values, char *), -1, SQLITE_STATIC);
        }
    }
    return status == SQLITE_OK;
}

sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = NULL;
    va_list values;
    va_start(values, types);
    bool ready = sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK &&
                 bind(statement, types, values);
    va_end(values);
    if (ready)
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}

bool database_run(sqlite3_stmt *statement, int64_t *number, const char *types, ...) {
    va_list values;
    va_start(values, types);
    bool done = bind(statement, types, values) &&
                sqlite3_step(statement) == (number ? SQLITE_ROW : SQLITE_DONE);
    va_end(values);
    if (done && number)
        *number = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return done;
}

bool database_do(sqlite3_stmt *statement) {
    bool done = statement && sqlite3_step(statement) == SQLITE_DONE;
    sqlite3_finalize(statement);
    return done;
}

bool database_number(sqlite3_stmt *statement, int64_t *number) {
    bool found = statement && sqlite3_step(statement) == SQLITE_ROW;
    if (found)
        *number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return found;
}

const char *database_text(sqlite3_stmt *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}
