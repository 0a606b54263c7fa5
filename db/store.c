#include "db/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "db/cases.h"
#include "db/days.h"
#include "db/interner.h"
#include "db/old_evidence.h"

/* A shorter member of evidence takes less space inline than as a shared text. */
enum { MIN_ATTACHMENT_BYTES = 64 };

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

bool store_devices(Sql *sql, const KnownDevice *known_devices, size_t count) {
    sql_begin(sql, SQL_READ_WRITE);
    for (const KnownDevice *seen = known_devices; seen < known_devices + count; seen++)
        insert_device(sql,
                      INSERT_DEVICE "UPDATE SET description = ?2, uuid_key = ?3, pci_key = ?4,"
                                    " ordinal_key = ?5, last_seen = ?6, forgotten = 0",
                      seen->device.id, store_description(sql, &seen->device), seen->keys, seen->last_seen);
    return sql_end(sql);
}

static void bind_object(Statement *statement, const json_t *object) {
    sql_bind_json(statement, json_object_size(object) ? object : NULL);
}

/* Writes the short form of numbers (0.1, not 0.10000000000000001) if that loses nothing, since run_list.c
 * serves this text as it is. */
static void bind_details(Statement *statement, const Run *run) {
    json_t *details = run_details_to_json(&run->details);
    char *brief = json_to_line(details);
    json_t *reread = brief ? json_loads(brief, JSON_ALLOW_NUL, NULL) : NULL;
    if (json_object_size(details) && json_equal(reread, details))
        sql_bind_text(statement, brief);
    else
        bind_object(statement, details);
    json_decref(reread);
    json_decref(details);
    free(brief);
}

/* Gives the evidence without its case, and with null for each long member, whose text's id goes to
 * `attachments` under its name. */
static json_t *split_evidence(Interner *texts, const Result *result, json_t *attachments) {
    json_t *evidence = result_evidence_to_json(result), *rest = json_object(), *member;
    const char *name;
    json_object_foreach(evidence, name, member) {
        if (text_equal(name, "case"))
            continue;
        char *text = json_dumps(member, JSON_COMPACT | JSON_ENCODE_ANY);
        bool is_long = text && strlen(text) >= MIN_ATTACHMENT_BYTES;
        if (is_long)
            json_object_set_new(attachments, name, json_integer(interner_id(texts, text)));
        json_object_set(rest, name, is_long ? json_null() : member);
        free(text);
    }
    json_decref(evidence);
    return rest;
}

static void insert_attachments(Statement *insert, int64_t result, json_t *attachments) {
    const char *name;
    json_t *text;
    json_object_foreach(attachments, name, text) {
        sql_bind_integer(insert, result);
        sql_bind_text(insert, name);
        sql_bind_integer(insert, json_integer_value(text));
        sql_step(insert);
    }
}

static void insert_results(Sql *sql, Run *run) {
    Interner texts = interner_open(sql);
    Statement attach = sql_prepare(sql, "INSERT INTO attachments (result, name, text) VALUES (?, ?, ?)");
    Statement insert = sql_prepare(
        sql,
        "INSERT INTO results (run, check_name, variant, outcome, phase, signature, message_text, known_id,"
        " note_text, values_checked, build_ns, kernel_ns, wall_ns, metrics, evidence)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (size_t i = 0; i < run->result_count; i++) {
        Result *result = &run->results[i];
        json_t *attachments = json_object(), *evidence = split_evidence(&texts, result, attachments);
        sql_bind_integer(&insert, run->id);
        sql_bind_text(&insert, result->check);
        sql_bind_text(&insert, result->variant);
        sql_bind_text(&insert, outcome_name(result->outcome));
        sql_bind_text(&insert, result->phase);
        sql_bind_text(&insert, result->signature);
        sql_bind_optional(&insert, interner_id(&texts, result->message), 0);
        sql_bind_text(&insert, result->known_id);
        sql_bind_optional(&insert, interner_id(&texts, result->known_note), 0);
        sql_bind_integer(&insert, result->values_checked);
        sql_bind_optional(&insert, result->build_ns, UNMEASURED);
        sql_bind_optional(&insert, result->kernel_ns, UNMEASURED);
        sql_bind_optional(&insert, result->wall_ns, UNMEASURED);
        bind_object(&insert, result->metrics);
        bind_object(&insert, evidence);
        sql_step(&insert);
        result->id = sqlite3_last_insert_rowid(sql->connection);
        insert_attachments(&attach, result->id, attachments);
        cases_store(&texts, run, result);
        json_decref(evidence);
        json_decref(attachments);
    }
    sql_finish(&insert);
    sql_finish(&attach);
    interner_close(&texts);
}

static int64_t insert_run(Sql *sql, const Run *run) {
    int64_t description = store_description(sql, &run->device);
    /* An earlier attempt to store the device may have failed. */
    insert_device(sql, INSERT_DEVICE "NOTHING", run->device.id, description, run->device.keys, run->started);

    char seed[24];
    snprintf(seed, sizeof seed, "0x%016" PRIx64, run->seed);
    Statement insert = sql_prepare(
        sql, "INSERT INTO runs (device, description, profile, seed, version, started, finished, wall_ns,"
             " outcome, pass_count, fail_count, crash_count, timeout_count, error_count, skip_count,"
             " busy_count, known_count, details, rerun)"
             " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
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
    bind_details(&insert, run);
    sql_bind_integer(&insert, run_is_rerun(run));
    sql_step(&insert);
    sql_finish(&insert);
    return sqlite3_last_insert_rowid(sql->connection);
}

static bool counts_as_test(const Run *run) {
    bool interrupted = run->outcome == OUTCOME_BUSY && *run->details.interrupted;
    return run_tested_anything(run) && !interrupted && !run_is_rerun(run);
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
    cases_enforce_quota(sql, run);
    old_evidence_drop(sql, run);
    days_add_run(sql, run);
    if (counts_as_test(run))
        mark_tested(sql, run);
    if (sql_end(sql))
        return true;
    run->id = 0;
    for (size_t i = 0; i < run->result_count; i++)
        run->results[i].id = 0;
    return false;
}
