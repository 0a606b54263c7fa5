#include "daemon/state/driver_change.h"

#include <inttypes.h>
#include <string.h>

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

static const char *change_of(const RunSnapshot *before, const Result *result) {
    bool was_faulty = text_list_has(&before->faulty, result->check);
    if (outcome_is_fault(result->outcome))
        return was_faulty ? NULL : "newly_failing";
    if (result->outcome == OUTCOME_SKIP)
        return text_list_has(&before->skipped, result->check) ? NULL : "newly_skipped";
    return was_faulty && result->outcome == OUTCOME_PASS ? "fixed" : NULL;
}

json_t *snapshot_compare(const RunSnapshot *before, const Run *run) {
    RunSnapshot after = snapshot_of(run);
    json_t *json =
        json_pack("{ss ss so* so so s[] s[] s[] s[] s[]}", "device", run->device.id, "at",
                  clock_format(run->finished).text, "run", run->id ? json_integer(run->id) : NULL, "before",
                  fields_to_json(system_fields, before), "after", fields_to_json(system_fields, &after),
                  "newly_failing", "fixed", "newly_skipped", "slower", "faster");
    json_object_update_new(json, fields_to_json(seed_field, &after));
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (change_of(before, result))
            json_array_append_new(json_object_get(json, change_of(before, result)), json_text(result->check));
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++) {
        double ratio = before->speeds[i] > 0 && after.speeds[i] > 0 ? after.speeds[i] / before->speeds[i] : 1;
        if (ratio < 1 - BASELINE_TOLERANCE || ratio > 1 + BASELINE_TOLERANCE)
            json_array_append_new(json_object_get(json, ratio < 1 ? "slower" : "faster"),
                                  json_pack("{ss ss ss sf sf}", "check", speed_metrics[i].check, "metric",
                                            speed_metrics[i].metric, "unit", speed_metrics[i].unit, "before",
                                            before->speeds[i], "after", after.speeds[i]));
    }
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
