/* The tables of a trace, its file and journal, and short forms of SQLite's calls. */
#include "engine/trace/database.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"

static const char schema[] =
    "CREATE TABLE run (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE properties (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE steps (step INTEGER PRIMARY KEY, kind TEXT NOT NULL, launch INTEGER NOT NULL,"
    " name TEXT NOT NULL, round INTEGER NOT NULL, phase INTEGER NOT NULL, seconds REAL NOT NULL,"
    " grid_x INTEGER, grid_y INTEGER, grid_z INTEGER,"
    " block_x INTEGER, block_y INTEGER, block_z INTEGER,"
    " shared_bytes INTEGER, device INTEGER, stream INTEGER, note TEXT, signature TEXT,"
    " process INTEGER, file TEXT, line INTEGER, operator TEXT);"
    "CREATE INDEX faults ON steps (step) WHERE kind = 'fault';"
    "CREATE INDEX checkpoints ON steps (step) WHERE kind = 'checkpoint';"
    "CREATE TABLE arguments (step INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,"
    " type TEXT NOT NULL, value, buffer INTEGER, PRIMARY KEY (step, position)) WITHOUT ROWID;"
    "CREATE TABLE buffers (buffer INTEGER PRIMARY KEY, name TEXT NOT NULL, place TEXT NOT NULL,"
    " type TEXT NOT NULL, rows INTEGER NOT NULL, columns INTEGER NOT NULL,"
    " page_bytes INTEGER NOT NULL, first_step INTEGER NOT NULL, last_step INTEGER,"
    " device INTEGER, address INTEGER, unnamed INTEGER, marked INTEGER, shape TEXT,"
    " strides TEXT, tensor INTEGER);"
    "CREATE INDEX births ON buffers (first_step);"
    "CREATE INDEX deaths ON buffers (last_step) WHERE last_step IS NOT NULL;"
    "CREATE TABLE operands (step INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,"
    " buffer INTEGER, offset INTEGER NOT NULL, type TEXT NOT NULL, shape TEXT NOT NULL,"
    " strides TEXT NOT NULL, output INTEGER NOT NULL, PRIMARY KEY (step, position)) WITHOUT ROWID;"
    "CREATE TABLE summaries (buffer INTEGER NOT NULL, step INTEGER NOT NULL,"
    " stored INTEGER NOT NULL, digest INTEGER, type TEXT, least REAL, greatest REAL, nans INTEGER,"
    " plus_infinities INTEGER, minus_infinities INTEGER, PRIMARY KEY (buffer, step)) WITHOUT ROWID;"
    "CREATE INDEX summaries_by_step ON summaries (step);"
    "CREATE TABLE pages (buffer INTEGER NOT NULL, page INTEGER NOT NULL, step INTEGER NOT NULL,"
    " data BLOB NOT NULL, PRIMARY KEY (buffer, page, step));"
    "CREATE INDEX pages_by_step ON pages (step);";

bool database_create_tables(sqlite3 *database) {
    char marks[96];
    snprintf(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = 1",
             TRACE_APPLICATION_ID);
    return sqlite3_exec(database, marks, NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_exec(database, schema, NULL, NULL, NULL) == SQLITE_OK;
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

/* Reads a file under SQLite's locks, and gives the extended result. A writer that was killed in the
 * middle of a step leaves a journal, with which SQLITE_OPEN_READWRITE takes that step back. */
static int probe(const char *absolute, int flags) {
    sqlite3 *database;
    if (database_open(absolute, flags, &database))
        sqlite3_exec(database, "PRAGMA schema_version", NULL, NULL, NULL);
    int result = sqlite3_extended_errcode(database);
    sqlite3_close(database);
    return result;
}

/* Such a connection never looks at the journal, whose name passes to the file that replaces it. */
static bool open_immutable(const char *absolute, sqlite3 **database) {
    char uri[3 * PATH_MAX + 32], *end = stpcpy(uri, "file:");
    for (; *absolute; absolute++)
        end += sprintf(end, strchr("%?#", *absolute) ? "%%%02x" : "%c", *absolute);
    stpcpy(end, "?immutable=1");
    return database_open(uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, database);
}

/* The answer of a query on the file as it stands, or 0. */
static int64_t peek(const char *absolute, const char *sql) {
    sqlite3 *database;
    int64_t answer = 0;
    if (open_immutable(absolute, &database))
        database_number(database_query(database, sql, ""), &answer);
    sqlite3_close(database);
    return answer;
}

/* False if half a step is left in the file. A journal beside a whole trace whose run has ended is
 * that of an earlier file of this name, and playing it back would ruin the trace. */
static bool take_back_step(const char *absolute) {
    return probe(absolute, SQLITE_OPEN_READONLY) != SQLITE_READONLY_ROLLBACK ||
           (peek(absolute, "SELECT value FROM run, steps WHERE run.name = 'complete'") &&
            peek(absolute, "SELECT quick_check = 'ok' FROM pragma_quick_check")) ||
           probe(absolute, SQLITE_OPEN_READWRITE) == SQLITE_OK;
}

static bool is_idle(const char *path, const char *absolute, Failure *failure) {
    return probe(absolute, SQLITE_OPEN_READONLY) != SQLITE_BUSY ||
           fail(failure, STATUS_INPUT, "%s: this trace is still being written", path);
}

bool database_open_trace(const char *path, sqlite3 **database, Failure *failure) {
    char absolute[PATH_MAX]; /* so that SQLite never takes it for a URI or for ":memory:" */
    struct stat status;
    if (!realpath(path, absolute) || stat(absolute, &status) || access(absolute, R_OK))
        return fail(failure, STATUS_INPUT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(failure, STATUS_INPUT, "%s: a trace must be an ordinary file", path);
    files_protect(absolute);
    return is_idle(path, absolute, failure) &&
           (take_back_step(absolute) ||
            fail(failure, STATUS_INPUT,
                 "%s: its last step was cut off: copy it and its -journal file to where they can "
                 "be written, and open it there",
                 path)) &&
           (open_immutable(absolute, database) ||
            fail(failure, STATUS_INPUT, "%s: %s", path, sqlite3_errmsg(*database)));
}

bool database_may_replace(const char *path, bool program, Failure *failure) {
    char absolute[PATH_MAX];
    struct stat status;
    if (!realpath(path, absolute) || stat(absolute, &status) || !status.st_size ||
        !S_ISREG(status.st_mode))
        return true;
    return is_idle(path, absolute, failure) &&
           (files_has_extension(absolute, ".wwt") ||
            peek(absolute, "PRAGMA application_id") == TRACE_APPLICATION_ID ||
            fail(failure, STATUS_INPUT,
                 program ? "%s is not a trace, and the program may need it: a recording does not "
                           "replace it"
                         : "%s is not a trace, so --trace does not replace it: name a new file, "
                           "such as RUN.wwt",
                 path));
}

void database_clear_journal(const char *absolute) {
    char journal[PATH_MAX + 16];
    snprintf(journal, sizeof journal, "%s-journal", absolute);
    take_back_step(absolute); /* so that the old file is whole, should it stay after all */
    remove(journal);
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

/* Statements that wait to be used again, of any connection. */
static struct {
    pthread_mutex_t lock;
    sqlite3_stmt *items[128];
    size_t count;
} shelf = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* With no `sql`, any of the connection's. */
static sqlite3_stmt *take_shelved(const sqlite3 *database, const char *sql) {
    sqlite3_stmt *found = NULL;
    pthread_mutex_lock(&shelf.lock);
    for (size_t i = 0; !found && i < shelf.count; i++)
        if (sqlite3_db_handle(shelf.items[i]) == database &&
            (!sql || !strcmp(sqlite3_sql(shelf.items[i]), sql))) {
            found = shelf.items[i];
            shelf.items[i] = shelf.items[--shelf.count];
        }
    pthread_mutex_unlock(&shelf.lock);
    return found;
}

void database_shelve(sqlite3_stmt *statement) {
    if (!statement)
        return;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    pthread_mutex_lock(&shelf.lock);
    bool fits = shelf.count < sizeof shelf.items / sizeof(sqlite3_stmt *);
    if (fits)
        shelf.items[shelf.count++] = statement;
    pthread_mutex_unlock(&shelf.lock);
    if (!fits)
        sqlite3_finalize(statement);
}

void database_close(sqlite3 *database) {
    for (sqlite3_stmt *statement; (statement = take_shelved(database, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(database);
}

sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = take_shelved(database, sql);
    va_list values;
    va_start(values, types);
    bool ready =
        (statement || sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK) &&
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
