#include "db/daemon_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/util/clock.h"
#include "db/readings.h"

static void store_by_device(Sql *sql, const char *text, json_t *by_device) {
    const char *device;
    json_t *json;
    json_object_foreach(by_device, device, json) {
        Statement replace = sql_prepare(sql, text);
        sql_bind_text(&replace, device);
        sql_bind_json(&replace, json);
        sql_run(&replace);
    }
}

static void run_for_incident(Sql *sql, const char *text, int64_t id) {
    Statement statement = sql_prepare(sql, text);
    sql_bind_integer(&statement, id);
    sql_run(&statement);
}

static void store_incident(Sql *sql, json_t *incident) {
    int64_t id = json_get_integer(incident, "id", 0);
    if (id <= 0)
        sql_fail(sql, SQLITE_MISUSE, "an incident has no id");
    json_t *summary = json_copy(incident);
    json_object_del(summary, "faults");
    json_object_del(summary, "state");
    Statement replace = sql_prepare(
        sql, "REPLACE INTO incidents (id, device, open, json, faults, state) VALUES (?, ?, ?, ?, ?, ?)");
    sql_bind_integer(&replace, id);
    sql_bind_text(&replace, json_get_text(incident, "device"));
    sql_bind_integer(&replace, json_is_true(json_object_get(incident, "open")));
    sql_bind_json(&replace, summary);
    sql_bind_json(&replace, json_object_get(incident, "faults"));
    sql_bind_json(&replace, json_object_get(incident, "state"));
    sql_run(&replace);
    json_decref(summary);
    run_for_incident(sql, "DELETE FROM incident_devices WHERE incident = ?", id);
    run_for_incident(sql,
                     "INSERT OR IGNORE INTO incident_devices (device, incident) SELECT device, id FROM "
                     "incidents WHERE id = ?1"
                     " UNION SELECT json_extract(value, '$.device'), ?1 FROM json_each((SELECT state FROM "
                     "incidents WHERE id = ?1))",
                     id);
    /* The runs of the faults that it lists never expire, nor do those that first showed its symptoms. */
    run_for_incident(sql, "DELETE FROM kept_runs WHERE incident = ?", id);
    run_for_incident(sql,
                     "INSERT OR IGNORE INTO kept_runs (incident, run) SELECT ?1, "
                     "coalesce(nullif(json_extract(value, '$.run'), 0),"
                     " (SELECT run FROM results WHERE id = json_extract(value, '$.result'))) FROM"
                     " (SELECT value FROM json_each((SELECT faults FROM incidents WHERE id = ?1))"
                     " UNION ALL SELECT value FROM json_each((SELECT state FROM incidents WHERE id = ?1)))",
                     id);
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

static void store_qualification(Sql *sql, json_t *qualification) {
    const json_t *summary = json_object_get(qualification, "summary");
    Statement replace = sql_prepare(sql, "REPLACE INTO qualifications (id, json, record) VALUES (?, ?, ?)");
    sql_bind_integer(&replace, json_get_integer(summary, "id", 0));
    sql_bind_json(&replace, summary);
    sql_bind_json(&replace, json_object_get(qualification, "record"));
    sql_run(&replace);
}

static void store_settings(Sql *sql, const json_t *settings) {
    Statement replace = sql_prepare(sql, "REPLACE INTO settings (id, json) VALUES (1, ?)");
    sql_bind_json(&replace, settings);
    sql_run(&replace);
}

static void forget_device(Sql *sql, json_t *device) {
    static const char *const steps[] = {"UPDATE devices SET forgotten = 1 WHERE id = ?",
                                        "DELETE FROM memories WHERE device = ?",
                                        "DELETE FROM passes WHERE device = ?"};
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

void daemon_state_write(Sql *sql, json_t *changes) {
    json_t *settings = json_object_get(changes, "settings"), *runs;
    const char *key;
    store_by_device(sql, "REPLACE INTO memories (device, json) VALUES (?, ?)",
                    json_object_get(changes, "memories"));
    store_by_device(sql, "REPLACE INTO passes (device, json) VALUES (?, ?)",
                    json_object_get(changes, "passes"));
    apply_each(sql, json_object_get(changes, "incidents"), store_incident);
    apply_each(sql, json_object_get(changes, "comparisons"), store_comparison);
    apply_each(sql, json_object_get(changes, "qualifications"), store_qualification);
    apply_each(sql, json_object_get(changes, "readings"), readings_store);
    json_object_foreach(json_object_get(changes, "pins"), key, runs) pin_runs(sql, key, runs);
    if (settings)
        store_settings(sql, settings);
    apply_each(sql, json_object_get(changes, "forgotten"), forget_device);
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
    Statement rows =
        sql_prepare(sql, "SELECT id, json, faults, state FROM incidents WHERE open = 1 ORDER BY id");
    while (sql_step(&rows)) {
        json_t *incident = read_whole_incident(&rows),
               *state = sql_read_json(&rows, "incident", json_get_integer(incident, "id", 0));
        if (state)
            json_object_set_new(incident, "state", state);
        json_array_append_new(stored->incidents, incident);
    }
    sql_finish(&rows);
    stored->last_incident_id = sql_integer(sql, "SELECT max(id) FROM incidents");

    Statement row = sql_prepare(sql, "SELECT json FROM settings");
    stored->settings = sql_step(&row) ? sql_read_json(&row, "the row of settings", 1) : json_object();
    sql_finish(&row);
}

json_t *daemon_state_read_incident_of(Sql *sql, const Run *run, const Result *result) {
    /* A symptom lists only its first and last faults, so the others are matched by time. A check may have
     * several symptoms at once, which differ in outcome or variant. */
    Statement row = sql_prepare(
        sql, "SELECT id, json, symptom FROM (SELECT incidents.id, incidents.json, value AS symptom,"
             " EXISTS (SELECT 1 FROM json_each(state.value, '$.faults') WHERE json_extract(value, '$.run') = "
             "?1) AS lists_it"
             " FROM incident_devices JOIN incidents ON incidents.id = incident, json_each(incidents.state) "
             "AS state"
             " WHERE incident_devices.device = ?2 AND json_extract(state.value, '$.device') = ?2 AND "
             "json_extract(state.value, '$.check') = ?3)"
             " WHERE lists_it OR ?4 BETWEEN json_extract(symptom, '$.opened') AND json_extract(symptom, "
             "'$.last_fault')"
             " ORDER BY lists_it DESC, (json_extract(symptom, '$.outcome') = 'fail') = ?5 DESC,"
             " json_extract(symptom, '$.variant') = coalesce(?6, '') DESC, id DESC LIMIT 1");
    sql_bind_integer(&row, run->id);
    sql_bind_text(&row, run->device.id);
    sql_bind_text(&row, result->check);
    sql_bind_text(&row, clock_format(run->finished).text);
    sql_bind_integer(&row, result->outcome == OUTCOME_FAIL);
    sql_bind_text(&row, result->variant);
    json_t *incident = sql_step(&row) ? read_record(&row, "incident") : NULL;
    json_t *symptom = incident ? sql_read_json(&row, "incident", json_get_integer(incident, "id", 0)) : NULL;
    if (symptom)
        json_object_update_new(incident,
                               json_pack("{sO* sO*}", "diagnosis", json_object_get(symptom, "diagnosis"),
                                         "faults", json_object_get(symptom, "faults")));
    json_decref(symptom);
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

/* Each condition is empty, or ends in AND. */
static bool list_records(Sql *sql, const char *table, const char *kind, const char *of_device,
                         const char *condition, const RunFilter *filter, json_t **list) {
    json_t *records = json_array();
    char *text = xasprintf("SELECT id, json FROM %s WHERE %s %s id < ? ORDER BY id DESC LIMIT ?", table,
                           *filter->device ? of_device : "", condition);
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
    return list_records(sql, "incidents", "incident",
                        "id IN (SELECT incident FROM incident_devices WHERE device = ?) AND", condition,
                        filter, list);
}

bool daemon_state_list_comparisons(Sql *sql, const RunFilter *filter, json_t **list) {
    return list_records(sql, "comparisons", "comparison", "device = ? AND", "", filter, list);
}

bool daemon_state_list_qualifications(Sql *sql, const RunFilter *filter, json_t **list) {
    return list_records(sql, "qualifications", "qualification", "", "", filter, list);
}

bool daemon_state_find_qualification(Sql *sql, int64_t id, json_t **record) {
    sql_begin(sql, SQL_READ_ONLY);
    Statement row = sql_prepare(sql, "SELECT id, record FROM qualifications WHERE id = ?");
    sql_bind_integer(&row, id);
    *record = sql_step(&row) ? read_record(&row, "qualification") : NULL;
    sql_finish(&row);
    return sql_end_answer(sql, record);
}
