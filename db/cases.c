#include "db/cases.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "db/records.h"

/* Shrunk cases are far smaller than this. Larger ones are deleted first, since each frees as much as hundreds
 * of shrunk ones. */
#define LARGE_BYTES "65536"

/* A key that is the same for all repeats of a fault. The caller frees it. */
static char *kind_of(const Run *run, const Result *result) {
    return xasprintf("%s\n%s\n%s\n%s\n%s%s", run->device.id, result->check,
                     result->variant ? result->variant : "", outcome_name(result->outcome),
                     result->known_id ? result->known_id : "",
                     run->details.rerun == RERUN_UNOPTIMISED ? "\nunoptimised" : "");
}

static void delete_older_cases(Sql *sql, const char *kind, bool known) {
    Statement delete = sql_prepare(
        sql,
        "DELETE FROM cases WHERE kind = ?1 AND result > (SELECT min(result) FROM cases WHERE kind = ?1)"
        " AND result <= (SELECT result FROM cases WHERE kind = ?1 ORDER BY result DESC LIMIT 1 OFFSET ?2)"
        " AND NOT EXISTS (SELECT 1 FROM pins WHERE pins.run = cases.run)"
        " AND (SELECT json_extract(details, '$.replayed') FROM runs WHERE id = cases.run) IS NULL"
        " AND (?3 OR NOT EXISTS (SELECT 1 FROM kept_runs WHERE kept_runs.run = cases.run))");
    sql_bind_text(&delete, kind);
    sql_bind_integer(&delete, known ? CASES_OF_KNOWN_DEFECT : CASES_OF_NEW_FAULT);
    sql_bind_integer(&delete, known);
    sql_run(&delete);
}

void cases_store(Interner *texts, const Run *run, const Result *result) {
    json_t *whole = json_object_get(result->evidence, "case");
    if (!json_is_object(whole))
        return;
    /* The source is the same for every seed, so it is stored apart and shared. A null keeps the members'
     * order. */
    json_t *rest = json_copy(whole);
    const char *source = json_get_text(whole, "source");
    if (source)
        json_object_set_new(rest, "source", json_null());
    char *text = json_dumps(rest, JSON_COMPACT), *kind = kind_of(run, result);
    Sql *sql = texts->insert.sql;
    if (text) {
        Statement insert =
            sql_prepare(sql, "INSERT INTO cases (result, run, kind, source, rest) VALUES (?, ?, ?, ?, ?)");
        sql_bind_integer(&insert, result->id);
        sql_bind_integer(&insert, run->id);
        sql_bind_text(&insert, kind);
        sql_bind_optional(&insert, interner_id(texts, source), 0);
        sql_bind_integer(&insert, interner_short_lived_id(texts, text));
        sql_run(&insert);
        delete_older_cases(sql, kind, result->known_id);
    }
    free(kind);
    free(text);
    json_decref(rest);
}

static int64_t count_excess(Sql *sql) {
    int64_t devices = MAX(sql_integer(sql, "SELECT count(*) FROM devices"), CASES_MIN_DEVICES);
    return sql_integer(sql, "SELECT sum(length(packed)) FROM texts"
                            " WHERE id IN (SELECT rest FROM cases UNION ALL SELECT source FROM cases)") -
           devices * CASES_BYTES_PER_DEVICE;
}

/* Deletes spare cases first: those whose fault has a newer case, on the same side of LARGE_BYTES, that will
 * be kept at least as long. A shared text is counted for each of its cases, so one call may free too little.
 */
static bool drop_cases(Sql *sql, int64_t bytes) {
    Statement delete = sql_prepare(
        sql, "WITH weighed AS (SELECT result, kind,"
             " (SELECT sum(length(packed)) FROM texts WHERE id IN (rest, source)) AS bytes,"
             " run IN (SELECT run FROM kept_runs UNION ALL SELECT run FROM pins) AS lasts FROM cases),"
             " judged AS (SELECT result, bytes, coalesce(max(lasts) OVER (PARTITION BY kind,"
             " bytes > " LARGE_BYTES " ORDER BY result DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
             " >= lasts, 0) AS spare FROM weighed),"
             " queued AS (SELECT result, sum(bytes) OVER (ORDER BY spare DESC, bytes > " LARGE_BYTES
             " DESC, result) - bytes AS freed_before FROM judged)"
             " DELETE FROM cases WHERE result IN (SELECT result FROM queued WHERE freed_before < ?)");
    sql_bind_integer(&delete, bytes);
    sql_run(&delete);
    return !sql->error && sqlite3_changes(sql->connection);
}

void cases_enforce_quota(Sql *sql, const Run *run) {
    bool has_cases = false;
    for (size_t i = 0; i < run->result_count; i++)
        has_cases |= json_is_object(json_object_get(run->results[i].evidence, "case"));
    for (bool dropping = has_cases; dropping;) {
        int64_t excess = count_excess(sql);
        dropping = excess > 0 && drop_cases(sql, excess);
    }
}

json_t *cases_read(Sql *sql, const Run *run, const Result *result, int64_t *owner) {
    char *kind = kind_of(run, result);
    Statement row = sql_prepare(
        sql, "SELECT result, (SELECT unpack(packed, size) FROM texts WHERE id = rest),"
             " (SELECT unpack(packed, size) FROM texts WHERE id = source) FROM cases WHERE result ="
             " (SELECT result FROM cases WHERE kind = ?"
             " ORDER BY (SELECT seed FROM runs WHERE id = run) = (SELECT seed FROM runs WHERE id = ?) DESC,"
             " abs(result - ?), result DESC LIMIT 1)");
    sql_bind_text(&row, kind);
    sql_bind_integer(&row, run->id);
    sql_bind_integer(&row, result->id);
    *owner = sql_step(&row) ? sql_read_integer(&row, 0) : 0;
    json_t *found = *owner ? sql_read_json(&row, "the case of result", *owner) : NULL;
    const char *source = found ? sql_read_text(&row) : NULL;
    /* Not json_text: a reproducer needs the source to the byte. */
    if (source && json_object_set_new(found, "source", json_string(source)) != 0)
        sql_fail(sql, SQL_DAMAGED_ROW, "the case of result %" PRId64 " is damaged", *owner);
    sql_finish(&row);
    free(kind);
    return found;
}
