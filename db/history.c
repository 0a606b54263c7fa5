#include "db/history.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/util/random.h"
#include "db/daemon_state.h"

static const char *read_required_text(Statement *row) {
    const char *text = sql_read_text(row);
    return text ? text : "";
}

void history_read_description(Sql *sql, int64_t id, Device *device) {
    Statement row = sql_prepare(sql, "SELECT json FROM descriptions WHERE id = ?");
    sql_bind_integer(&row, id);
    json_t *json = sql_step(&row) ? json_loads(read_required_text(&row), 0, NULL) : NULL;
    if (!device_from_json(json, device))
        sql_fail(sql, SQL_DAMAGED_ROW, "device description %" PRId64 " is damaged", id);
    json_decref(json);
    sql_finish(&row);
}

/* Adds the members of a column's object, if it has one. */
static bool read_object(Statement *row, json_t *object) {
    const char *text = sql_read_text(row);
    return !text || json_object_update_new(object, json_loads(text, JSON_ALLOW_NUL, NULL)) == 0;
}

static Run *read_run(Statement *row) {
    Run *run = run_new();
    Problem ignored;
    run->id = sql_read_integer(row, 0);
    history_read_description(row->sql, sql_read_integer(row, 0), &run->device);
    bool valid = profile_parse(read_required_text(row), &run->profile, &ignored);
    valid &= random_parse_seed(read_required_text(row), &run->seed, &ignored);
    text_copy_line(run->version, sizeof run->version, read_required_text(row));
    run->started = sql_read_integer(row, 0);
    run->finished = sql_read_integer(row, 0);
    run->wall_ns = sql_read_integer(row, 0);
    valid &= outcome_parse(sql_read_text(row), &run->outcome);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        run->counts.outcomes[outcome] = sql_read_integer(row, 0);
    run->counts.known = sql_read_integer(row, 0);
    json_t *details = json_object();
    valid &= read_object(row, details);
    run->details = run_details_from_json(details);
    json_decref(details);
    if (!valid)
        sql_fail(row->sql, SQL_DAMAGED_ROW, "run %" PRId64 " is damaged", run->id);
    return run;
}

static Result read_result(Statement *row) {
    Result result = result_new(read_required_text(row), NULL);
    result.id = sql_read_integer(row, 0);
    result.variant = xstrdup(sql_read_text(row));
    bool valid = outcome_parse(sql_read_text(row), &result.outcome);
    result.phase = xstrdup(sql_read_text(row));
    result.signature = xstrdup(sql_read_text(row));
    result.message = xstrdup(sql_read_text(row));
    result.known_id = xstrdup(sql_read_text(row));
    result.known_note = xstrdup(sql_read_text(row));
    result.values_checked = sql_read_integer(row, 0);
    result.build_ns = sql_read_integer(row, UNMEASURED);
    result.kernel_ns = sql_read_integer(row, UNMEASURED);
    result.wall_ns = sql_read_integer(row, UNMEASURED);
    valid &= read_object(row, result.metrics);
    valid &= read_object(row, result.evidence);
    if (!valid)
        sql_fail(row->sql, SQL_DAMAGED_ROW, "result %" PRId64 " is damaged", result.id);
    return result;
}

static void load_attachments(Statement *rows, Result *result) {
    sql_bind_integer(rows, result->id);
    while (sql_step(rows)) {
        const char *name = read_required_text(rows);
        json_object_set_new(result->evidence, name, sql_read_json(rows, "result", result->id));
    }
}

/* Loads all of the run's results, or just the one whose id is `only`. */
static void load_results(Sql *sql, Run *run, int64_t only) {
    Statement attachments = sql_prepare(sql, "SELECT name, unpack(packed, size) FROM attachments"
                                             " JOIN texts ON texts.id = attachments.text WHERE result = ?");
    Statement rows =
        sql_prepare(sql, "SELECT check_name, id, variant, outcome, phase, signature,"
                         " (SELECT unpack(packed, size) FROM texts WHERE id = message_text), known_id,"
                         " (SELECT unpack(packed, size) FROM texts WHERE id = note_text),"
                         " values_checked, build_ns, kernel_ns, wall_ns, metrics, evidence"
                         " FROM results WHERE run = ? AND id BETWEEN ? AND ? ORDER BY id");
    sql_bind_integer(&rows, run->id);
    sql_bind_integer(&rows, only);
    sql_bind_integer(&rows, only ? only : INT64_MAX);
    while (sql_step(&rows)) {
        Result *result = APPEND(run->results, run->result_count);
        *result = read_result(&rows);
        load_attachments(&attachments, result);
        result_unpack_evidence(result);
    }
    sql_finish(&rows);
    sql_finish(&attachments);
}

Run *history_read_run(Sql *sql, int64_t id, RunExtent extent) {
    Statement row = sql_prepare(sql, "SELECT " HISTORY_RUN_COLUMNS " FROM runs WHERE id = ?");
    sql_bind_integer(&row, id);
    Run *run = sql_step(&row) ? read_run(&row) : NULL;
    sql_finish(&row);
    if (run && extent == RUN_WITH_RESULTS)
        load_results(sql, run, 0);
    return run;
}

Run *history_read_result(Sql *sql, int64_t id) {
    Statement row = sql_prepare(sql, "SELECT run FROM results WHERE id = ?");
    sql_bind_integer(&row, id);
    Run *run = history_read_run(sql, sql_run(&row), RUN_WITHOUT_RESULTS);
    if (run)
        load_results(sql, run, id);
    if (!run || run->result_count)
        return run;
    run_free(run);
    return NULL;
}

bool history_find_run(Sql *sql, int64_t id, Run **run) {
    sql_begin(sql, SQL_READ_ONLY);
    *run = history_read_run(sql, id, RUN_WITH_RESULTS);
    if (sql_end(sql))
        return true;
    run_free(*run);
    *run = NULL;
    return false;
}

static void load_devices(Sql *sql, Stored *stored) {
    Statement rows =
        sql_prepare(sql, "SELECT description, uuid_key, pci_key, ordinal_key, last_seen,"
                         " last_tested, (SELECT json FROM memories WHERE device = devices.id),"
                         " (SELECT json FROM passes WHERE device = devices.id),"
                         " " HISTORY_LAST_RUN " FROM devices WHERE NOT forgotten ORDER BY rowid");
    while (sql_step(&rows)) {
        DeviceHistory *history = APPEND(stored->devices, stored->device_count);
        history_read_description(sql, sql_read_integer(&rows, 0), &history->known.device);
        for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
            text_copy_line(history->known.keys[kind], DEVICE_KEY_SIZE, read_required_text(&rows));
        history->known.last_seen = sql_read_integer(&rows, 0);
        history->last_tested = sql_read_integer(&rows, 0);
        history->record = sql_read_json(&rows, "the memory of device", (int64_t)stored->device_count);
        history->passes = sql_read_json(&rows, "the passes of device", (int64_t)stored->device_count);
        int64_t last_run = sql_read_integer(&rows, 0);
        bool applied = last_run <= json_get_integer(history->record, "applied_run", 0);
        history->last_run = history_read_run(sql, last_run, applied ? RUN_WITHOUT_RESULTS : RUN_WITH_RESULTS);
    }
    sql_finish(&rows);
}

bool history_load(Sql *sql, Stored *stored) {
    *stored = (Stored){0};
    sql_begin(sql, SQL_READ_ONLY);
    load_devices(sql, stored);
    daemon_state_load(sql, stored);
    if (sql_end(sql))
        return true;
    stored_clear(stored);
    return false;
}
