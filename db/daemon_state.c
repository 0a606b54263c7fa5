#include "db/daemon_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/util/clock.h"

static void store_device_record(Sql *sql, const char *device, const json_t *record) {
    Statement replace = sql_prepare(sql, "REPLACE INTO memories (device, json) VALUES (?, ?)");
    sql_bind_text(&replace, device);
    sql_bind_json(&replace, record);
    sql_run(&replace);
}

/* Keeps the runs of the incident's faults from expiring, and releases those that it no longer lists. */
static void keep_runs(Sql *sql, int64_t incident, const json_t *faults) {
    Statement release = sql_prepare(sql, "DELETE FROM kept_runs WHERE incident = ?");
    sql_bind_integer(&release, incident);
    sql_run(&release);
    Statement keep = sql_prepare(sql, "INSERT OR IGNORE INTO kept_runs (incident, run)"
                                      " VALUES (?, coalesce(?, (SELECT run FROM results WHERE id = ?)))");
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const json_t *fault = json_array_get(faults, i);
        sql_bind_integer(&keep, incident);
        sql_bind_optional(&keep, json_get_integer(fault, "run", 0), 0);
        sql_bind_integer(&keep, json_get_integer(fault, "result", 0));
        sql_step(&keep);
    }
    sql_finish(&keep);
}

static void store_incident(Sql *sql, json_t *incident) {
    int64_t id = json_get_integer(incident, "id", 0);
    if (id <= 0)
        sql_fail(sql, SQLITE_MISUSE, "an incident has no id");
    json_t *summary = json_copy(incident), *faults = json_object_get(incident, "faults");
    json_object_del(summary, "faults");
    Statement replace =
        sql_prepare(sql, "REPLACE INTO incidents (id, device, open, json, faults) VALUES (?, ?, ?, ?, ?)");
    sql_bind_integer(&replace, id);
    sql_bind_text(&replace, json_get_text(incident, "device"));
    sql_bind_integer(&replace, json_is_true(json_object_get(incident, "open")));
    sql_bind_json(&replace, summary);
    sql_bind_json(&replace, faults);
    sql_run(&replace);
    json_decref(summary);
    keep_runs(sql, id, faults);
}

static void pin_runs(Sql *sql, const char *key, const json_t *runs) {
    Statement release = sql_prepare(sql, "DELETE FROM pins WHERE key = ?");
    sql_bind_text(&release, key);
    sql_run(&release);
    Statement pin = sql_prepare(sql, "INSERT OR IGNORE INTO pins (key, run) VALUES (?, ?)");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        sql_bind_text(&pin, key);
        /* A run that could not be stored has no id. */
        sql_bind_optional(&pin, json_integer_value(json_array_get(runs, i)), 0);
        sql_step(&pin);
    }
    sql_finish(&pin);
}

static void store_comparison(Sql *sql, json_t *comparison) {
    Statement insert = sql_prepare(sql, "INSERT INTO comparisons (device, json) VALUES (?, ?)");
    sql_bind_text(&insert, json_get_text(comparison, "device"));
    sql_bind_json(&insert, comparison);
    sql_run(&insert);
    char *key = xasprintf("comparison:%" PRId64, (int64_t)sqlite3_last_insert_rowid(sql->connection));
    json_t *runs = json_pack("[O*]", json_object_get(comparison, "run"));
    pin_runs(sql, key, runs);
    json_decref(runs);
    free(key);
}

static void store_settings(Sql *sql, const json_t *settings) {
    Statement replace = sql_prepare(sql, "REPLACE INTO settings (id, json) VALUES (1, ?)");
    sql_bind_json(&replace, settings);
    sql_run(&replace);
}

static void forget_device(Sql *sql, json_t *device) {
    static const char *const steps[] = {"UPDATE devices SET forgotten = 1 WHERE id = ?",
                                        "DELETE FROM memories WHERE device = ?"};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Statement step = sql_prepare(sql, steps[i]);
        sql_bind_text(&step, json_string_value(device));
        sql_run(&step);
    }
}

static void apply_each(Sql *sql, const json_t *array, void (*apply)(Sql *sql, json_t *element)) {
    for (size_t i = 0; i < json_array_size(array); i++)
        apply(sql, json_array_get(array, i));
}

bool daemon_state_store(Sql *sql, json_t *changes) {
    json_t *memories = json_object_get(changes, "memories"), *settings = json_object_get(changes, "settings");
    const char *device, *key;
    json_t *record, *runs;
    sql_begin(sql, SQL_READ_WRITE);
    json_object_foreach(memories, device, record) store_device_record(sql, device, record);
    apply_each(sql, json_object_get(changes, "incidents"), store_incident);
    apply_each(sql, json_object_get(changes, "comparisons"), store_comparison);
    json_object_foreach(json_object_get(changes, "pins"), key, runs) pin_runs(sql, key, runs);
    if (settings)
        store_settings(sql, settings);
    apply_each(sql, json_object_get(changes, "forgotten"), forget_device);
    return sql_end(sql);
}

/* From the columns `id` and `json`. */
static json_t *read_record(Statement *row, const char *kind) {
    int64_t id = sql_read_integer(row, 0);
    json_t *record = sql_read_json(row, kind, id);
    if (json_object_set_new(record, "id", json_integer(id)) != 0)
        sql_fail(row->sql, SQL_DAMAGED_ROW, "%s %" PRId64 " is damaged", kind, id);
    return record;
}

static json_t *read_whole_incident(Statement *row) {
    json_t *incident = read_record(row, "incident");
    json_t *faults = sql_read_json(row, "incident", json_get_integer(incident, "id", 0));
    if (faults)
        json_object_set_new(incident, "faults", faults);
    return incident;
}

void daemon_state_load(Sql *sql, Stored *stored) {
    stored->incidents = json_array();
    Statement rows = sql_prepare(sql, "SELECT id, json, faults FROM incidents WHERE open = 1 ORDER BY id");
    while (sql_step(&rows))
        json_array_append_new(stored->incidents, read_whole_incident(&rows));
    sql_finish(&rows);
    stored->last_incident_id = sql_integer(sql, "SELECT max(id) FROM incidents");

    Statement row = sql_prepare(sql, "SELECT json FROM settings");
    stored->settings = sql_step(&row) ? sql_read_json(&row, "the row of settings", 1) : json_object();
    sql_finish(&row);
}

json_t *daemon_state_read_incident_of(Sql *sql, const Run *run, const Result *result) {
    /* An incident lists only its first and last faults, so the others are matched by time. A check may have
     * several incidents at once, which differ in outcome or variant. */
    Statement row = sql_prepare(
        sql,
        "SELECT id, json, faults FROM (SELECT *,"
        " EXISTS (SELECT 1 FROM kept_runs WHERE run = ?1 AND incident = id) AS lists_it FROM incidents"
        " WHERE device = ?2 AND json_extract(json, '$.check') = ?3)"
        " WHERE lists_it OR ?4 BETWEEN json_extract(json, '$.opened') AND json_extract(json, '$.last_fault')"
        " ORDER BY lists_it DESC, (json_extract(json, '$.outcome') = 'fail') = ?5 DESC,"
        " json_extract(json, '$.variant') = coalesce(?6, '') DESC, id DESC LIMIT 1");
    sql_bind_integer(&row, run->id);
    sql_bind_text(&row, run->device.id);
    sql_bind_text(&row, result->check);
    sql_bind_text(&row, clock_format(run->finished).text);
    sql_bind_integer(&row, result->outcome == OUTCOME_FAIL);
    sql_bind_text(&row, result->variant);
    json_t *incident = sql_step(&row) ? read_whole_incident(&row) : NULL;
    sql_finish(&row);
    return incident;
}

bool daemon_state_find_incident(Sql *sql, int64_t id, json_t **incident) {
    sql_begin(sql, SQL_READ_ONLY);
    Statement row = sql_prepare(sql, "SELECT id, json, faults FROM incidents WHERE id = ?");
    sql_bind_integer(&row, id);
    *incident = sql_step(&row) ? read_whole_incident(&row) : NULL;
    sql_finish(&row);
    return sql_end_answer(sql, incident);
}

/* `condition` is empty, or ends in AND. */
static bool list_records(Sql *sql, const char *table, const char *kind, const char *condition,
                         const RunFilter *filter, json_t **list) {
    json_t *records = json_array();
    char *text = xasprintf("SELECT id, json FROM %s WHERE %s %s id < ? ORDER BY id DESC LIMIT ?", table,
                           *filter->device ? "device = ? AND" : "", condition);
    sql_begin(sql, SQL_READ_ONLY);
    Statement rows = sql_prepare(sql, text);
    free(text);
    if (*filter->device)
        sql_bind_text(&rows, filter->device);
    sql_bind_integer(&rows, filter->before ? filter->before : INT64_MAX);
    sql_bind_integer(&rows, filter->limit);
    while (sql_step(&rows))
        json_array_append_new(records, read_record(&rows, kind));
    sql_finish(&rows);
    *list = json_pack("{so}", table, records);
    return sql_end_answer(sql, list);
}

bool daemon_state_list_incidents(Sql *sql, const RunFilter *filter, json_t **list) {
    const char *condition = !filter->by_open ? "" : filter->open ? "open = 1 AND" : "open = 0 AND";
    return list_records(sql, "incidents", "incident", condition, filter, list);
}

bool daemon_state_list_comparisons(Sql *sql, const RunFilter *filter, json_t **list) {
    return list_records(sql, "comparisons", "comparison", "", filter, list);
}
