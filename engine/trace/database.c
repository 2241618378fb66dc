/* Short forms of SQLite's calls. */
#include "engine/trace/database.h"

#include <stdarg.h>
#include <stddef.h>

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

sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    va_list values;
    va_start(values, types);
    for (int i = 0; status == SQLITE_OK && types[i]; i++) {
        if (types[i] == 'i')
            status = sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        else if (types[i] == 'd')
            status = sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        else
            status = sqlite3_bind_text(statement, i + 1, va_arg(values, char *), -1, SQLITE_STATIC);
    }
    va_end(values);
    if (status == SQLITE_OK)
        return statement;
    sqlite3_finalize(statement);
    return NULL;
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
