/* SQLite with a sticky error: after a failure every call does nothing, so callers check once, at the end. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "common/problem.h"

/* For one thread at a time. */
typedef struct {
    sqlite3 *connection;
    int error; /* the first failure's primary code, or SQLITE_OK */
    Problem problem;
} Sql;

/* Parameters are bound, and columns read, from left to right. */
typedef struct {
    Sql *sql;
    sqlite3_stmt *handle;
    int bound, read;
} Statement;

typedef enum { SQL_READ_ONLY, SQL_READ_WRITE } SqlAccess;

/* Close it even if this fails. */
bool sql_open(Sql *sql, const char *path, SqlAccess access);
void sql_close(Sql *sql);
/* Records a failure that SQLite cannot see, unless there is an earlier one. */
void sql_fail(Sql *sql, int error, const char *format, ...) PRINTF_LIKE(3, 4);

/* Forgets any earlier failure and starts a transaction. */
void sql_begin(Sql *sql, SqlAccess access);
/* Commits; or, after a failure, rolls back and gives false. */
bool sql_end(Sql *sql);

void sql_execute(Sql *sql, const char *script);
/* The first column of the first row, or 0. */
int64_t sql_integer(Sql *sql, const char *query);

Statement sql_prepare(Sql *sql, const char *text);
/* Copies the text. NULL binds NULL. */
void sql_bind_text(Statement *statement, const char *text);
void sql_bind_integer(Statement *statement, int64_t value);
/* True with a row. After false the statement can be bound again. */
bool sql_step(Statement *statement);
/* NULL for NULL. Valid until the next step. */
const char *sql_read_text(Statement *statement);
int64_t sql_read_integer(Statement *statement, int64_t if_null);
void sql_finish(Statement *statement);
