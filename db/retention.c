#include "db/retention.h"

#include "db/days.h"
#include "db/history.h"
#include "db/readings.h"

/* Each limit keeps a step to some tens of milliseconds. */
#define RUNS_PER_STEP "16"
#define DESCRIPTIONS_PER_STEP "256"
#define PAGES_PER_STEP "256"
/* Free pages that the next runs will fill anyway. */
enum { SPARE_PAGES = 256 };

static bool delete_expired_runs(Sql *sql, int64_t now) {
    Statement delete =
        sql_prepare(sql, "DELETE FROM runs WHERE id IN (SELECT id FROM runs expired WHERE finished < ?"
                         " AND NOT EXISTS (SELECT 1 FROM kept_runs WHERE run = expired.id)"
                         " AND NOT EXISTS (SELECT 1 FROM pins WHERE run = expired.id)"
                         " AND id IS NOT (SELECT " HISTORY_LAST_RUN " FROM devices WHERE id = expired.device)"
                         " ORDER BY finished LIMIT " RUNS_PER_STEP ")");
    sql_bind_integer(&delete, now - (int64_t)RETENTION_DAYS * SECONDS_PER_DAY);
    sql_run(&delete);
    return sqlite3_changes(sql->connection);
}

static bool delete_unused_descriptions(Sql *sql) {
    sql_execute(sql, "DELETE FROM descriptions WHERE id IN (SELECT id FROM descriptions unused"
                     " WHERE NOT EXISTS (SELECT 1 FROM runs WHERE description = unused.id)"
                     " AND id NOT IN (SELECT description FROM devices) LIMIT " DESCRIPTIONS_PER_STEP ")");
    return sqlite3_changes(sql->connection);
}

static bool shrink(Sql *sql) {
    int64_t free_pages = sql_integer(sql, "PRAGMA freelist_count");
    if (free_pages <= SPARE_PAGES)
        return false;
    sql_execute(sql, "PRAGMA incremental_vacuum(" PAGES_PER_STEP ")");
    /* A file that was made without auto_vacuum never shrinks. */
    return sql_integer(sql, "PRAGMA freelist_count") < free_pages;
}

bool retention_step(Sql *sql, int64_t now, bool *unfinished) {
    sql_begin(sql, SQL_READ_WRITE);
    *unfinished = delete_expired_runs(sql, now) || readings_delete_expired(sql, now) ||
                  delete_unused_descriptions(sql) || shrink(sql);
    if (!sql_end(sql))
        return false;
    /* The file shrinks only at a checkpoint. If this one fails, a later commit makes another. */
    if (!*unfinished)
        sqlite3_wal_checkpoint(sql->connection, NULL);
    return true;
}
