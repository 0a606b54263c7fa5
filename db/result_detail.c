#include "db/result_detail.h"

#include <inttypes.h>

#include "common/util/clock.h"
#include "db/cases.h"
#include "db/daemon_state.h"
#include "db/fault_history.h"
#include "db/history.h"
#include "db/replays.h"

static json_t *describe_run(const Run *run) {
    json_t *json = run_to_json(run, RUN_WITHOUT_RESULTS), *device = json_object_get(json, "device");
    const Device *whole = &run->device;
    const char *const members[][2] = {{"uuid", whole->uuid},
                                      {"pci", whole->pci},
                                      {"vendor", whole->vendor},
                                      {"platform", whole->platform},
                                      {"driver_version", whole->driver_version},
                                      {"opencl_version", whole->opencl_version}};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (*members[i][1])
            json_object_set_new(device, members[i][0], json_text(members[i][1]));
    json_object_set_new(json, "limits", device_limits_to_json(&run->device.limits));
    return json;
}

/* For a case that comes from another result: takes that result's "shrinking" too, and says which result it
 * is. */
static json_t *describe_case_origin(Sql *sql, int64_t result, json_t *evidence) {
    Run *owner = history_read_result(sql, result);
    if (!owner)
        return json_null();
    json_object_del(evidence, "shrinking");
    json_object_update_new(
        evidence, json_pack("{sO*}", "shrinking", json_object_get(owner->results->evidence, "shrinking")));
    json_t *origin =
        json_pack("{sI sI ss so}", "result", (json_int_t)result, "run", (json_int_t)owner->id, "at",
                  clock_format(owner->finished).text, "seed", json_sprintf("0x%016" PRIx64, owner->seed));
    run_free(owner);
    return origin;
}

static void add_case(Sql *sql, const Run *run, json_t *detail) {
    int64_t owner;
    json_t *found = cases_read(sql, run, run->results, &owner),
           *evidence = json_object_get(detail, "evidence");
    json_object_set_new(detail, "case_from",
                        found && owner != run->results->id ? describe_case_origin(sql, owner, evidence)
                                                           : json_null());
    if (found)
        json_object_set_new(evidence, "case", found);
}

static void add_incident(const json_t *incident, json_t *detail) {
    const json_t *diagnosis = json_object_get(incident, "diagnosis");
    json_int_t total = json_get_integer(diagnosis, "reruns", 0),
               failed = json_get_integer(diagnosis, "repeats", 0);
    json_object_update_new(detail,
                           json_pack("{sO? sO? so?}", "incident", json_object_get(incident, "id"), "cause",
                                     json_object_get(incident, "cause"), "reruns",
                                     total ? json_pack("{sI sI}", "failed", failed, "total", total) : NULL));
}

static json_t *describe(Sql *sql, const Run *run, int64_t now) {
    const Result *result = run->results;
    json_t *detail = result_to_json(result);
    json_t *incident = result_is_new_fault(result) ? daemon_state_read_incident_of(sql, run, result) : NULL;
    int64_t first_fault =
        json_get_integer(json_array_get(json_object_get(incident, "faults"), 0), "result", 0);
    json_object_set_new(detail, "run", describe_run(run));
    add_case(sql, run, detail);
    add_incident(incident, detail);
    json_object_set_new(detail, "history", fault_history_read(sql, run, result, first_fault, now));
    json_t *own = json_pack("[I]", (json_int_t)result->id);
    json_object_set_new(detail, "replays", replays_read(sql, own));
    json_decref(own);
    json_decref(incident);
    return detail;
}

bool result_detail_find(Sql *sql, int64_t id, int64_t now, json_t **detail) {
    sql_begin(sql, SQL_READ_ONLY);
    Run *run = history_read_result(sql, id);
    *detail = run ? describe(sql, run, now) : NULL;
    run_free(run);
    return sql_end_answer(sql, detail);
}

/* A replay is built like the result that it replays, so this follows "replayed" back to the original run. */
static json_t *list_checks_built_with(Sql *sql, int64_t result) {
    Statement rows = sql_prepare(
        sql, "WITH RECURSIVE chain (result) AS (SELECT ? UNION SELECT json_extract(details, '$.replayed')"
             " FROM chain JOIN results ON results.id = result JOIN runs ON runs.id = run)"
             " SELECT DISTINCT check_name FROM results WHERE run = (SELECT run FROM chain"
             " JOIN results ON results.id = result JOIN runs ON runs.id = run WHERE NOT rerun)");
    sql_bind_integer(&rows, result);
    json_t *checks = NULL;
    while (sql_step(&rows)) {
        checks = checks ? checks : json_array();
        json_array_append_new(checks, json_text(sql_read_text(&rows)));
    }
    sql_finish(&rows);
    return checks ? checks : json_null();
}

bool result_detail_find_replay(Sql *sql, int64_t id, json_t **replay) {
    sql_begin(sql, SQL_READ_ONLY);
    Run *run = history_read_result(sql, id);
    *replay = NULL;
    if (run)
        *replay = json_pack("{sI so so so ss so so sI sb so sO*}", "result", (json_int_t)id, //
                            "device", json_text(run->device.id),                             //
                            "check", json_text(run->results->check),                         //
                            "variant", json_text(run->results->variant),                     //
                            "profile", profile_name(run->profile),                           //
                            "seed", json_sprintf("0x%016" PRIx64, run->seed),                //
                            "version", json_text(run->version),                              //
                            "wall_ns", (json_int_t)run->results->wall_ns,                    //
                            "unoptimised", run->details.rerun == RERUN_UNOPTIMISED,          //
                            "built_with", list_checks_built_with(sql, id),                   //
                            "case_hash", json_object_get(run->results->evidence, "case_hash"));
    run_free(run);
    return sql_end_answer(sql, replay);
}
