/* SQLite with a sticky error: after a failure every call does nothing, so callers check once, at the end. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "common/util/json.h"
#include "common/util/problem.h"

/* A row that is valid to SQLite and not to gpuvet. SQLite itself never gives this code. */
enum { SQL_DAMAGED_ROW = SQLITE_FORMAT };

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
/* SQL_CHECK_INDEXES also compares each index with its table, which takes several times as long. */
typedef enum { SQL_CHECK_PAGES, SQL_CHECK_INDEXES } SqlCheck;

/* Close it even if this fails. */
bool sql_open(Sql *sql, const char *path, SqlAccess access);
void sql_close(Sql *sql);
/* Keeps sql_close from checkpointing the write-ahead log into a file that must not change. */
void sql_keep_log(Sql *sql);
bool sql_found_corruption(const Sql *sql);
/* Records a failure that SQLite cannot see, unless there is an earlier one. */
void sql_fail(Sql *sql, int error, const char *format, ...) PRINTF_LIKE(3, 4);

/* Forgets any earlier failure and starts a transaction. */
void sql_begin(Sql *sql, SqlAccess access);
/* Commits; or, after a failure, rolls back and gives false. */
bool sql_end(Sql *sql);
/* As sql_end; after a failure it also frees the answer and leaves NULL. */
bool sql_end_answer(Sql *sql, json_t **answer);

void sql_execute(Sql *sql, const char *script);
/* The first column of the first row, or 0. */
int64_t sql_integer(Sql *sql, const char *query);
/* Reads the whole file, and fails at the first damage. */
bool sql_check_integrity(Sql *sql, SqlCheck depth);

Statement sql_prepare(Sql *sql, const char *text);
/* Copies the text. NULL binds NULL. */
void sql_bind_text(Statement *statement, const char *text);
void sql_bind_integer(Statement *statement, int64_t value);
/* Binds NULL if the value is `null`. */
void sql_bind_optional(Statement *statement, int64_t value, int64_t null);
/* As text, with numbers exact. NULL binds NULL. */
void sql_bind_json(Statement *statement, const json_t *value);
/* True with a row. After false the statement can be bound again. */
bool sql_step(Statement *statement);
/* NULL for NULL. Valid until the next step. */
const char *sql_read_text(Statement *statement);
int64_t sql_read_integer(Statement *statement, int64_t if_null);
double sql_read_real(Statement *statement);
/* Of the column that is read next: SQLITE_NULL, SQLITE_INTEGER and so on. */
int sql_next_type(const Statement *statement);
/* NULL for NULL, and after failing on text that is no JSON. `record` and `id` name the row in that failure.
 */
json_t *sql_read_json(Statement *statement, const char *record, int64_t id);
/* Leaves the current row, so that the statement can be bound again. */
void sql_reset(Statement *statement);
/* Steps once and finishes. Gives the first column, or 0 with no row. */
int64_t sql_run(Statement *statement);
void sql_finish(Statement *statement);
