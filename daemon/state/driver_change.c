#include "daemon/state/driver_change.h"

#include <inttypes.h>
#include <string.h>

#include "common/model/run_diff.h"
#include "common/util/clock.h"
#include "common/util/json_fields.h"

static const Field system_fields[] = {
    FIELD("driver", RunSnapshot, driver, TEXT), FIELD("kernel", RunSnapshot, kernel, TEXT), {0}};
static const Field seed_field[] = {FIELD("seed", RunSnapshot, seed, SEED), {0}};

RunSnapshot snapshot_of(const Run *run) {
    RunSnapshot snapshot = {.seed = run->seed};
    const char *kernel = run->details.kernel;
    memcpy(snapshot.driver, device_driver(&run->device).text, sizeof snapshot.driver);
    text_copy_line(snapshot.kernel, sizeof snapshot.kernel, kernel);
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome != OUTCOME_PASS)
            text_list_add(outcome_is_fault(result->outcome) ? &snapshot.faulty : &snapshot.skipped,
                          result->check);
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        snapshot.speeds[i] = speed_in_run(&speed_metrics[i], run);
    return snapshot;
}

bool snapshot_is_outdated(const RunSnapshot *snapshot, const Device *device, const char *kernel) {
    return *snapshot->driver && (!text_equal(snapshot->driver, device_driver(device).text) ||
                                 (*snapshot->kernel && *kernel && !text_equal(snapshot->kernel, kernel)));
}

static Result *add_result(Run *run, const char *check, Outcome outcome) {
    Result *result = APPEND(run->results, run->result_count);
    *result = result_new(check, NULL);
    result->outcome = outcome;
    return result;
}

static Run *run_of(const RunSnapshot *snapshot) {
    Run *run = run_new();
    Result *timed = NULL;
    for (size_t i = 0; i < snapshot->faulty.count; i++)
        add_result(run, snapshot->faulty.items[i], OUTCOME_FAIL);
    for (size_t i = 0; i < snapshot->skipped.count; i++)
        add_result(run, snapshot->skipped.items[i], OUTCOME_SKIP);
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++) {
        const SpeedMetric *speed = &speed_metrics[i];
        if (snapshot->speeds[i] <= 0)
            continue;
        if (!timed || !text_equal(timed->check, speed->check))
            timed = add_result(run, speed->check, OUTCOME_PASS);
        result_set_metric(timed, speed->metric, snapshot->speeds[i], speed->unit);
    }
    return run;
}

json_t *snapshot_compare(const RunSnapshot *before, const Run *run) {
    RunSnapshot after = snapshot_of(run);
    json_t *json =
        json_pack("{ss ss so* so so s[] s[] s[] s[] s[]}", "device", run->device.id, "at",
                  clock_format(run->finished).text, "run", run->id ? json_integer(run->id) : NULL, "before",
                  fields_to_json(system_fields, before), "after", fields_to_json(system_fields, &after),
                  "newly_failing", "fixed", "newly_skipped", "slower", "faster");
    json_object_update_new(json, fields_to_json(seed_field, &after));
    Run *old = run_of(before);
    RunDiff diff = run_diff(old, run, DIFF_BY_CHECK);
    for (const OutcomeChange *each = diff.changes; each < diff.changes + diff.change_count; each++)
        json_array_append_new(json_object_get(json, run_diff_kind_name(each->kind)), json_text(each->check));
    for (const SpeedChange *each = diff.speeds; each < diff.speeds + diff.speed_count; each++)
        json_array_append_new(json_object_get(json, run_diff_speed_name(each)), run_diff_speed_to_json(each));
    run_diff_clear(&diff);
    run_free(old);
    snapshot_clear(&after);
    return json;
}

void snapshot_clear(RunSnapshot *snapshot) {
    text_list_clear(&snapshot->faulty);
    text_list_clear(&snapshot->skipped);
    *snapshot = (RunSnapshot){0};
}

json_t *snapshot_to_json(const RunSnapshot *snapshot) {
    json_t *json = json_pack("{so so s[]}", "faulty", json_text_list(&snapshot->faulty), "skipped",
                             json_text_list(&snapshot->skipped), "figures");
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        json_array_append_new(json_object_get(json, "figures"), json_real(snapshot->speeds[i]));
    json_object_update_new(json, fields_to_json(system_fields, snapshot));
    json_object_update_new(json, fields_to_json(seed_field, snapshot));
    return json;
}

RunSnapshot snapshot_from_json(const json_t *json) {
    RunSnapshot snapshot = {.faulty = json_get_text_list(json, "faulty"),
                            .skipped = json_get_text_list(json, "skipped")};
    fields_from_json(system_fields, json, &snapshot);
    fields_from_json(seed_field, json, &snapshot);
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        snapshot.speeds[i] = json_number_value(json_array_get(json_object_get(json, "figures"), i));
    return snapshot;
}
