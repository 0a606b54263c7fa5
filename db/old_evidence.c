#include "db/old_evidence.h"

#include <stdlib.h>

#include "db/interner.h"

#define STAND_IN_MESSAGE "the details were dropped to save space; this device's newest faults have theirs"
/* Enough for several runs in which every check failed, and still a short transaction. */
#define RESULTS_PER_CALL "1000"
/* The list of skipped variants is the same for every seed, so all runs share one copy. */
#define IS_DROPPED "name <> 'skipped'"
#define FAULTS "('fail', 'crash', 'timeout', 'error')"
#define OF_FAULT " FROM results WHERE id = ? AND outcome IN " FAULTS

/* The caller frees the ids. */
static int64_t *list_results(Sql *sql, const char *device, size_t *count) {
    Statement rows = sql_prepare(
        sql, "WITH old AS (SELECT id FROM runs WHERE device = ?"
             " AND outcome IN " FAULTS
             " AND json_extract(details, '$.replayed') IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)"
             " SELECT DISTINCT result FROM old CROSS JOIN attachments"
             " WHERE result BETWEEN (SELECT min(id) FROM results WHERE run = old.id)"
             " AND (SELECT max(id) FROM results WHERE run = old.id) AND " IS_DROPPED
             " AND old.id NOT IN (SELECT run FROM kept_runs UNION ALL SELECT run FROM pins)"
             " AND result NOT IN (SELECT result FROM cases) LIMIT " RESULTS_PER_CALL);
    sql_bind_text(&rows, device);
    sql_bind_integer(&rows, RUNS_WITH_EVIDENCE);
    int64_t *ids = NULL;
    while (sql_step(&rows))
        *APPEND(ids, *count) = sql_read_integer(&rows, 0);
    sql_finish(&rows);
    return ids;
}

static void run_for_each(Sql *sql, const char *text, const int64_t *results, size_t count) {
    Statement statement = sql_prepare(sql, text);
    for (size_t i = 0; i < count; i++) {
        sql_bind_integer(&statement, results[i]);
        sql_step(&statement);
    }
    sql_finish(&statement);
}

/* No trigger counts a text's uses when a message is replaced, so this does. */
static void replace_messages(Sql *sql, const int64_t *results, size_t count) {
    Interner texts = interner_open(sql);
    int64_t stand_in = interner_id(&texts, STAND_IN_MESSAGE);
    interner_close(&texts);
    char *take =
        xasprintf("UPDATE texts SET uses = uses + 1 WHERE id = %lld AND EXISTS (SELECT 1" OF_FAULT ")",
                  (long long)stand_in);
    char *replace = xasprintf("UPDATE results SET message_text = %lld WHERE id = (SELECT id" OF_FAULT ")",
                              (long long)stand_in);
    run_for_each(sql, take, results, count);
    run_for_each(sql, "UPDATE texts SET uses = uses - 1 WHERE id = (SELECT message_text" OF_FAULT ")",
                 results, count);
    run_for_each(sql, replace, results, count);
    run_for_each(sql, "DELETE FROM texts WHERE id = ? AND uses = 0", &stand_in, 1);
    free(take);
    free(replace);
}

void old_evidence_drop(Sql *sql, const Run *run) {
    size_t count = 0;
    int64_t *results = outcome_is_fault(run->outcome) ? list_results(sql, run->device.id, &count) : NULL;
    if (count) {
        run_for_each(sql, "DELETE FROM attachments WHERE result = ? AND " IS_DROPPED, results, count);
        /* Merging into an empty object removes the nulls that held the attachments' places. */
        run_for_each(sql, "UPDATE results SET evidence = json_patch('{}', evidence) WHERE id = ?", results,
                     count);
        replace_messages(sql, results, count);
    }
    free(results);
}
