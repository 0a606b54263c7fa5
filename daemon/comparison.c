#include "daemon/comparison.h"

#include <inttypes.h>
#include <string.h>

#include "common/util/clock.h"
#include "common/util/json_fields.h"

static const Field system_fields[] = {FIELD(Reference, driver, TEXT), FIELD(Reference, kernel, TEXT), {0}};
static const Field seed_field[] = {FIELD(Reference, seed, SEED), {0}};

Reference reference_of(const Run *run) {
    Reference reference = {.seed = run->seed};
    const char *kernel = run->details.kernel;
    memcpy(reference.driver, device_driver(&run->device).text, sizeof reference.driver);
    text_copy_line(reference.kernel, sizeof reference.kernel, kernel);
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome != OUTCOME_PASS)
            text_list_add(outcome_is_fault(result->outcome) ? &reference.faulty : &reference.skipped,
                          result->check);
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        reference.figures[i] = speed_in_run(&speed_metrics[i], run);
    return reference;
}

bool reference_is_outdated(const Reference *reference, const Device *device, const char *kernel) {
    return *reference->driver && (!text_equal(reference->driver, device_driver(device).text) ||
                                  (*reference->kernel && *kernel && !text_equal(reference->kernel, kernel)));
}

static const char *change_of(const Reference *before, const Result *result) {
    bool was_faulty = text_list_has(&before->faulty, result->check);
    if (outcome_is_fault(result->outcome))
        return was_faulty ? NULL : "newly_failing";
    if (result->outcome == OUTCOME_SKIP)
        return text_list_has(&before->skipped, result->check) ? NULL : "newly_skipped";
    return was_faulty && result->outcome == OUTCOME_PASS ? "fixed" : NULL;
}

json_t *reference_compare(const Reference *before, const Run *run) {
    Reference after = reference_of(run);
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
        double ratio =
            before->figures[i] > 0 && after.figures[i] > 0 ? after.figures[i] / before->figures[i] : 1;
        if (ratio < 1 - BASELINE_TOLERANCE || ratio > 1 + BASELINE_TOLERANCE)
            json_array_append_new(json_object_get(json, ratio < 1 ? "slower" : "faster"),
                                  json_pack("{ss ss ss sf sf}", "check", speed_metrics[i].check, "metric",
                                            speed_metrics[i].metric, "unit", speed_metrics[i].unit, "before",
                                            before->figures[i], "after", after.figures[i]));
    }
    reference_clear(&after);
    return json;
}

void reference_clear(Reference *reference) {
    text_list_clear(&reference->faulty);
    text_list_clear(&reference->skipped);
    *reference = (Reference){0};
}

json_t *reference_to_json(const Reference *reference) {
    json_t *json = json_pack("{so so s[]}", "faulty", json_text_list(&reference->faulty), "skipped",
                             json_text_list(&reference->skipped), "figures");
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        json_array_append_new(json_object_get(json, "figures"), json_real(reference->figures[i]));
    json_object_update_new(json, fields_to_json(system_fields, reference));
    json_object_update_new(json, fields_to_json(seed_field, reference));
    return json;
}

Reference reference_from_json(const json_t *json) {
    Reference reference = {.faulty = json_get_text_list(json, "faulty"),
                           .skipped = json_get_text_list(json, "skipped")};
    fields_from_json(system_fields, json, &reference);
    fields_from_json(seed_field, json, &reference);
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
        reference.figures[i] = json_number_value(json_array_get(json_object_get(json, "figures"), i));
    return reference;
}
