#include "db/sql.h"

#include <inttypes.h>
#include <stdlib.h>

#include "db/compress.h"

/* Long enough for another program's short write; a longer lock is reported rather than waited out. */
enum { BUSY_TIMEOUT_MS = 2000 };
/* After one timeout, the other queued writes fail quickly and do not each wait as long. */
enum { STILL_BUSY_TIMEOUT_MS = 20 };

void sql_fail(Sql *sql, int error, const char *format, ...) {
    if (sql->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    sql->error = error & 0xff; /* the primary code, not the extended one */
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
    /* A connection is for one thread at a time, so it need not lock for each column that is read. */
    check(sql, sqlite3_open_v2(path, &sql->connection, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (sql->error)
        return false;
    /* SQLite silently opens a file read-only if it cannot write to it. */
    if (access == SQL_READ_WRITE && sqlite3_db_readonly(sql->connection, "main"))
        sql_fail(sql, SQLITE_READONLY, "the file is not writable");
    check(sql, compress_register(sql->connection));
    sqlite3_busy_timeout(sql->connection, BUSY_TIMEOUT_MS);
    sql_execute(sql, "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY");
    return !sql->error;
}

void sql_close(Sql *sql) {
    sqlite3_close(sql->connection);
    sql->connection = NULL;
}

void sql_keep_log(Sql *sql) {
    if (sql->connection)
        sqlite3_db_config(sql->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

bool sql_found_corruption(const Sql *sql) {
    return sql->error == SQLITE_CORRUPT || sql->error == SQLITE_NOTADB;
}

void sql_begin(Sql *sql, SqlAccess access) {
    sqlite3_busy_timeout(sql->connection,
                         sql->error == SQLITE_BUSY ? STILL_BUSY_TIMEOUT_MS : BUSY_TIMEOUT_MS);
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

bool sql_end_answer(Sql *sql, json_t **answer) {
    if (sql_end(sql))
        return true;
    json_decref(*answer);
    *answer = NULL;
    return false;
}

void sql_execute(Sql *sql, const char *script) {
    if (!sql->error)
        check(sql, sqlite3_exec(sql->connection, script, NULL, NULL, NULL));
}

int64_t sql_integer(Sql *sql, const char *query) {
    Statement statement = sql_prepare(sql, query);
    return sql_run(&statement);
}

bool sql_check_integrity(Sql *sql, SqlCheck depth) {
    Statement row =
        sql_prepare(sql, depth == SQL_CHECK_PAGES ? "PRAGMA quick_check(1)" : "PRAGMA integrity_check(1)");
    if (sql_step(&row) && !text_equal(sql_read_text(&row), "ok"))
        sql_fail(sql, SQLITE_CORRUPT, "%s", sqlite3_errstr(SQLITE_CORRUPT));
    sql_finish(&row);
    return !sql->error;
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

void sql_bind_optional(Statement *statement, int64_t value, int64_t null) {
    if (value == null)
        sql_bind_text(statement, NULL);
    else
        sql_bind_integer(statement, value);
}

void sql_bind_json(Statement *statement, const json_t *value) {
    /* Not json_to_line, which rounds. */
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    sql_bind_text(statement, text);
    free(text);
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

double sql_read_real(Statement *statement) {
    return sqlite3_column_double(statement->handle, statement->read++);
}

int sql_next_type(const Statement *statement) {
    return sqlite3_column_type(statement->handle, statement->read);
}

json_t *sql_read_json(Statement *statement, const char *record, int64_t id) {
    const char *text = sql_read_text(statement);
    json_t *value = text ? json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL) : NULL;
    if (text && !value)
        sql_fail(statement->sql, SQL_DAMAGED_ROW, "%s %" PRId64 " is damaged", record, id);
    return value;
}

void sql_reset(Statement *statement) {
    sqlite3_reset(statement->handle);
}

int64_t sql_run(Statement *statement) {
    int64_t value = sql_step(statement) ? sql_read_integer(statement, 0) : 0;
    sql_finish(statement);
    return value;
}

void sql_finish(Statement *statement) {
    sqlite3_finalize(statement->handle);
    statement->handle = NULL;
}
