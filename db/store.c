#include "db/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define INSERT_DEVICE                                                                                        \
    "INSERT INTO devices (id, description, uuid_key, pci_key, ordinal_key, last_seen)"                       \
    " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO "

static int64_t store_description(Sql *sql, const Device *device) {
    json_t *json = device_to_json(device);
    char *text = json_to_line(json);
    Statement find = sql_prepare(sql, "SELECT id FROM descriptions WHERE json = ?");
    sql_bind_text(&find, text);
    int64_t id = sql_step(&find) ? sql_read_integer(&find, 0) : 0;
    sql_finish(&find);
    if (!id) {
        Statement insert = sql_prepare(sql, "INSERT INTO descriptions (json) VALUES (?)");
        sql_bind_text(&insert, text);
        sql_step(&insert);
        sql_finish(&insert);
        id = sqlite3_last_insert_rowid(sql->connection);
    }
    free(text);
    json_decref(json);
    return id;
}

static void insert_device(Sql *sql, const char *text, const char *id, int64_t description,
                          const char keys[KEY_KIND_COUNT][DEVICE_KEY_SIZE], int64_t last_seen) {
    Statement insert = sql_prepare(sql, text);
    sql_bind_text(&insert, id);
    sql_bind_integer(&insert, description);
    for (KeyKind kind = 0; kind < KEY_KIND_COUNT; kind++)
        sql_bind_text(&insert, keys[kind]);
    sql_bind_integer(&insert, last_seen);
    sql_step(&insert);
    sql_finish(&insert);
}

bool store_sightings(Sql *sql, const Sighting *sightings, size_t count) {
    sql_begin(sql, SQL_READ_WRITE);
    for (const Sighting *seen = sightings; seen < sightings + count; seen++)
        insert_device(sql,
                      INSERT_DEVICE "UPDATE SET description = ?2, uuid_key = ?3, pci_key = ?4,"
                                    " ordinal_key = ?5, last_seen = ?6",
                      seen->device.id, store_description(sql, &seen->device), seen->keys, seen->last_seen);
    return sql_end(sql);
}

static void bind_time(Statement *statement, int64_t ns) {
    if (ns == UNMEASURED)
        sql_bind_text(statement, NULL);
    else
        sql_bind_integer(statement, ns);
}

static void bind_object(Statement *statement, const json_t *object) {
    /* Not json_to_line, which rounds. */
    char *text = json_object_size(object) ? json_dumps(object, JSON_COMPACT) : NULL;
    sql_bind_text(statement, text);
    free(text);
}

static void insert_results(Sql *sql, Run *run) {
    Statement insert = sql_prepare(
        sql, "INSERT INTO results (run, check_name, variant, outcome, phase, signature, message, known_id,"
             " known_note, values_checked, build_ns, kernel_ns, wall_ns, metrics, evidence)"
             " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < run->result_count; i++) {
        Result *result = &run->results[i];
        sql_bind_integer(&insert, run->id);
        sql_bind_text(&insert, result->check);
        sql_bind_text(&insert, result->variant);
        sql_bind_text(&insert, outcome_name(result->outcome));
        sql_bind_text(&insert, result->phase);
        sql_bind_text(&insert, result->signature);
        sql_bind_text(&insert, result->message);
        sql_bind_text(&insert, result->known_id);
        sql_bind_text(&insert, result->known_note);
        sql_bind_integer(&insert, result->values_checked);
        bind_time(&insert, result->build_ns);
        bind_time(&insert, result->kernel_ns);
        bind_time(&insert, result->wall_ns);
        bind_object(&insert, result->metrics);
        bind_object(&insert, result->evidence);
        sql_step(&insert);
        result->id = sqlite3_last_insert_rowid(sql->connection);
    }
    sql_finish(&insert);
}

static int64_t insert_run(Sql *sql, const Run *run) {
    int64_t description = store_description(sql, &run->device);
    /* The write of the device's sighting may have failed. */
    insert_device(sql, INSERT_DEVICE "NOTHING", run->device.id, description, run->device.keys, run->started);

    char seed[24];
    snprintf(seed, sizeof seed, "0x%016" PRIx64, run->seed);
    Statement insert = sql_prepare(
        sql, "INSERT INTO runs (device, description, profile, seed, version, started, finished, wall_ns,"
             " outcome, pass_count, fail_count, crash_count, timeout_count, error_count, skip_count,"
             " busy_count, known_count) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    sql_bind_text(&insert, run->device.id);
    sql_bind_integer(&insert, description);
    sql_bind_text(&insert, profile_name(run->profile));
    sql_bind_text(&insert, seed);
    sql_bind_text(&insert, run->version);
    sql_bind_integer(&insert, run->started);
    sql_bind_integer(&insert, run->finished);
    sql_bind_integer(&insert, run->wall_ns);
    sql_bind_text(&insert, outcome_name(run->outcome));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        sql_bind_integer(&insert, run->counts.outcomes[outcome]);
    sql_bind_integer(&insert, run->counts.known);
    sql_step(&insert);
    sql_finish(&insert);
    return sqlite3_last_insert_rowid(sql->connection);
}

static void mark_tested(Sql *sql, const Run *run) {
    Statement update = sql_prepare(sql, "UPDATE devices SET last_tested = ? WHERE id = ?");
    sql_bind_integer(&update, run->finished);
    sql_bind_text(&update, run->device.id);
    sql_step(&update);
    sql_finish(&update);
}

bool store_run(Sql *sql, Run *run) {
    sql_begin(sql, SQL_READ_WRITE);
    run->id = insert_run(sql, run);
    insert_results(sql, run);
    if (run_tested_anything(run))
        mark_tested(sql, run);
    if (sql_end(sql))
        return true;
    run->id = 0;
    for (size_t i = 0; i < run->result_count; i++)
        run->results[i].id = 0;
    return false;
}
