#include "db/sql.h"

#include <stdlib.h>

/* Long enough for another program's short write; a longer lock is reported rather than waited out. */
enum { BUSY_TIMEOUT_MS = 2000 };

void sql_fail(Sql *sql, int error, const char *format, ...) {
    if (sql->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    sql->error = error;
    problem_set(&sql->problem, "%s", text);
    free(text);
}

static void check(Sql *sql, int status) {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        sql_fail(sql, status, "%s", sqlite3_errmsg(sql->connection));
}

bool sql_open(Sql *sql, const char *path, SqlAccess access) {
    *sql = (Sql){0};
    int flags = access == SQL_READ_ONLY ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    check(sql, sqlite3_open_v2(path, &sql->connection, flags, NULL));
    if (sql->error)
        return false;
    /* SQLite falls back to reading in silence. */
    if (access == SQL_READ_WRITE && sqlite3_db_readonly(sql->connection, "main"))
        sql_fail(sql, SQLITE_READONLY, "the file is not writable");
    sqlite3_busy_timeout(sql->connection, BUSY_TIMEOUT_MS);
    sql_execute(sql, "PRAGMA foreign_keys = ON");
    return !sql->error;
}

void sql_close(Sql *sql) {
    sqlite3_close(sql->connection);
    sql->connection = NULL;
}

void sql_begin(Sql *sql, SqlAccess access) {
    sql->error = SQLITE_OK;
    sql_execute(sql, access == SQL_READ_ONLY ? "BEGIN" : "BEGIN IMMEDIATE");
}

bool sql_end(Sql *sql) {
    sql_execute(sql, "COMMIT");
    /* A full disk or an I/O error may have rolled back already. */
    if (sql->error && !sqlite3_get_autocommit(sql->connection))
        sqlite3_exec(sql->connection, "ROLLBACK", NULL, NULL, NULL);
    return !sql->error;
}

void sql_execute(Sql *sql, const char *script) {
    if (!sql->error)
        check(sql, sqlite3_exec(sql->connection, script, NULL, NULL, NULL));
}

int64_t sql_integer(Sql *sql, const char *query) {
    Statement statement = sql_prepare(sql, query);
    int64_t value = sql_step(&statement) ? sql_read_integer(&statement, 0) : 0;
    sql_finish(&statement);
    return value;
}

Statement sql_prepare(Sql *sql, const char *text) {
    Statement statement = {.sql = sql};
    if (!sql->error)
        check(sql, sqlite3_prepare_v2(sql->connection, text, -1, &statement.handle, NULL));
    return statement;
}

void sql_bind_text(Statement *statement, const char *text) {
    if (!statement->sql->error)
        check(statement->sql,
              // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast
              sqlite3_bind_text(statement->handle, ++statement->bound, text, -1, SQLITE_TRANSIENT));
}

void sql_bind_integer(Statement *statement, int64_t value) {
    if (!statement->sql->error)
        check(statement->sql, sqlite3_bind_int64(statement->handle, ++statement->bound, value));
}

bool sql_step(Statement *statement) {
    if (statement->sql->error)
        return false;
    int status = sqlite3_step(statement->handle);
    check(statement->sql, status);
    statement->bound = statement->read = 0;
    if (status != SQLITE_ROW)
        sqlite3_reset(statement->handle);
    return status == SQLITE_ROW;
}

const char *sql_read_text(Statement *statement) {
    return (const char *)sqlite3_column_text(statement->handle, statement->read++);
}

int64_t sql_read_integer(Statement *statement, int64_t if_null) {
    int column = statement->read++;
    return sqlite3_column_type(statement->handle, column) == SQLITE_NULL
               ? if_null
               : sqlite3_column_int64(statement->handle, column);
}

void sql_finish(Statement *statement) {
    sqlite3_finalize(statement->handle);
    statement->handle = NULL;
}
