#include "common/model/result.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

static const char *const outcome_names[OUTCOME_COUNT] = {"pass",  "fail", "crash", "timeout",
                                                         "error", "skip", "busy"};

bool signature_is_of_software(const char *signature) {
    /* OpenCL's codes from -30 to -79 are its CL_INVALID_*, and -11 is a failed build. */
    return fnmatch("@(sign_extended_32|truncated_32|offset_ignored|crash:!(machine|open)|error:*:-@(11|[3-7]["
                   "0-9]))",
                   signature, FNM_EXTMATCH) == 0;
}

const char *outcome_name(Outcome outcome) {
    return outcome_names[outcome];
}

bool outcome_parse(const char *name, Outcome *outcome) {
    for (Outcome candidate = 0; candidate < OUTCOME_COUNT; candidate++)
        if (text_equal(name, outcome_names[candidate])) {
            *outcome = candidate;
            return true;
        }
    return false;
}

bool outcome_is_fault(Outcome outcome) {
    return outcome >= OUTCOME_FAIL && outcome <= OUTCOME_ERROR;
}

Result result_new(const char *check, const char *variant) {
    return (Result){.check = xstrdup(check),
                    .variant = xstrdup(variant),
                    .outcome = OUTCOME_SKIP,
                    .build_ns = UNMEASURED,
                    .kernel_ns = UNMEASURED,
                    .wall_ns = UNMEASURED,
                    .metrics = json_object(),
                    .evidence = json_object()};
}

static void append_variant(Result *result, VariantResult variant) {
    *APPEND(result->variants, result->variant_count) = (VariantResult){xstrdup(variant.name),
                                                                       variant.outcome,
                                                                       xstrdup(variant.signature),
                                                                       xstrdup(variant.message),
                                                                       xstrdup(variant.known_id),
                                                                       xstrdup(variant.output_hash),
                                                                       variant.units};
}

static char *borrow_text(const json_t *object, const char *key) {
    return (char *)json_get_text(object, key);
}

VariantResult result_as_variant(const Result *result) {
    /* Nothing shows the message of a pass, and a deep run has thousands. */
    return (VariantResult){result->variant,   result->outcome,
                           result->signature, result->outcome == OUTCOME_PASS ? NULL : result->message,
                           result->known_id,  borrow_text(result->evidence, "output_hash"),
                           result->units};
}

void result_add_variant(Result *result, const Result *variant) {
    append_variant(result, result_as_variant(variant));
}

Result result_copy(const Result *result) {
    Result copy = *result;
    char **strings[] = {&copy.check,   &copy.variant,  &copy.phase,     &copy.signature,
                        &copy.message, &copy.known_id, &copy.known_note};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = xstrdup(*strings[i]);
    /* Deep, so that a copy may cross to another thread. */
    copy.metrics = json_deep_copy(result->metrics);
    copy.evidence = json_deep_copy(result->evidence);
    copy.variants = NULL;
    copy.variant_count = 0;
    for (size_t i = 0; i < result->variant_count; i++)
        append_variant(&copy, result->variants[i]);
    copy.fixed_defects = text_list_copy(&result->fixed_defects);
    return copy;
}

void result_clear(Result *result) {
    char *strings[] = {result->check,   result->variant,  result->phase,     result->signature,
                       result->message, result->known_id, result->known_note};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    json_decref(result->metrics);
    json_decref(result->evidence);
    for (VariantResult *each = result->variants; each < result->variants + result->variant_count; each++) {
        free(each->name);
        free(each->signature);
        free(each->message);
        free(each->known_id);
        free(each->output_hash);
    }
    free(result->variants);
    text_list_clear(&result->fixed_defects);
    *result = (Result){0};
}

void result_set(Result *result, Outcome outcome, const char *phase, const char *signature, const char *format,
                ...) {
    char *replaced[] = {result->phase, result->signature, result->message};
    va_list arguments;
    va_start(arguments, format);
    result->message = xvasprintf(format, arguments);
    va_end(arguments);
    result->outcome = outcome;
    result->phase = xstrdup(phase);
    result->signature = xstrdup(signature);
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        free(replaced[i]);
}

bool result_is_new_fault(const Result *result) {
    return outcome_is_fault(result->outcome) && !result->known_id;
}

void result_add_time(int64_t *sum_ns, int64_t ns) {
    if (ns != UNMEASURED && __builtin_add_overflow(*sum_ns == UNMEASURED ? 0 : *sum_ns, ns, sum_ns))
        *sum_ns = INT64_MAX;
}

void result_set_metric(Result *result, const char *name, double value, const char *unit) {
    if (isfinite(value))
        json_object_set_new(result->metrics, name, json_pack("{sf ss}", "value", value, "unit", unit));
}

double result_get_metric(const Result *result, const char *name) {
    return json_number_value(json_object_get(json_object_get(result->metrics, name), "value"));
}

static json_t *time_to_json(int64_t ns) {
    return ns == UNMEASURED ? json_null() : json_integer(ns);
}

static void list_under(json_t *evidence, const char *key, json_t *entry) {
    if (!json_object_get(evidence, key))
        json_object_set_new(evidence, key, json_array());
    if (json_array_size(json_object_get(evidence, key)) < MAX_LISTED_VARIANTS)
        json_array_append(json_object_get(evidence, key), entry);
    json_decref(entry);
}

json_t *result_evidence_to_json(const Result *result) {
    json_t *evidence = json_deep_copy(result->evidence);
    for (const VariantResult *each = result->variants; each < result->variants + result->variant_count;
         each++)
        if (outcome_is_fault(each->outcome))
            list_under(evidence, "faults",
                       json_pack("{so ss so so so ss* so*}", "variant", json_text(each->name), "outcome",
                                 outcome_name(each->outcome), "signature", json_text(each->signature),
                                 "known", json_text(each->known_id), "message", json_text(each->message),
                                 "output_hash", each->output_hash, "units",
                                 each->units.count ? unit_set_to_json(&each->units) : NULL));
        else if (each->outcome == OUTCOME_SKIP && result->outcome == OUTCOME_PASS)
            list_under(
                evidence, "skipped",
                json_pack("{so so}", "variant", json_text(each->name), "reason", json_text(each->message)));
    for (size_t i = 0; i < result->fixed_defects.count; i++)
        list_under(evidence, "fixed", json_text(result->fixed_defects.items[i]));
    if (result->units.count)
        json_object_set_new(evidence, "units", unit_set_to_json(&result->units));
    return evidence;
}

void result_unpack_evidence(Result *result) {
    const json_t *entry;
    size_t i;
    json_array_foreach(json_object_get(result->evidence, "faults"), i, entry) {
        Outcome outcome;
        if (outcome_parse(json_get_text(entry, "outcome"), &outcome) && outcome_is_fault(outcome))
            append_variant(result,
                           (VariantResult){borrow_text(entry, "variant"), outcome,
                                           borrow_text(entry, "signature"), borrow_text(entry, "message"),
                                           borrow_text(entry, "known"), borrow_text(entry, "output_hash"),
                                           unit_set_from_json(json_object_get(entry, "units"))});
    }
    json_array_foreach(json_object_get(result->evidence, "skipped"), i, entry) {
        append_variant(result, (VariantResult){borrow_text(entry, "variant"), OUTCOME_SKIP,
                                               .message = borrow_text(entry, "reason")});
    }
    result->fixed_defects = json_get_text_list(result->evidence, "fixed");
    result->units = unit_set_from_json(json_object_get(result->evidence, "units"));
    json_object_del(result->evidence, "units");
    json_object_del(result->evidence, "faults");
    json_object_del(result->evidence, "skipped");
    json_object_del(result->evidence, "fixed");
}

json_t *result_to_json(const Result *result) {
    json_t *known = result->known_id ? json_pack("{so so}", "id", json_text(result->known_id), "note",
                                                 json_text(result->known_note))
                                     : json_null();
    json_t *evidence = result_evidence_to_json(result);
    json_object_del(evidence, "units");
    return json_pack("{so* so so ss so so so so so sI so so so so so}",            //
                     "id", result->id ? json_integer(result->id) : NULL,           //
                     "check", json_text(result->check),                            //
                     "variant", json_text(result->variant),                        //
                     "outcome", outcome_name(result->outcome),                     //
                     "phase", json_text(result->phase),                            //
                     "signature", json_text(result->signature),                    //
                     "units", unit_set_to_json(&result->units),                    //
                     "known", known,                                               //
                     "message", json_text(result->message ? result->message : ""), //
                     "values_checked", (json_int_t)result->values_checked,         //
                     "build_ns", time_to_json(result->build_ns),                   //
                     "kernel_ns", time_to_json(result->kernel_ns),                 //
                     "wall_ns", time_to_json(result->wall_ns),                     //
                     "metrics", json_deep_copy(result->metrics),                   //
                     "evidence", evidence);
}

static int64_t count_from_json(const json_t *json, const char *key, int64_t fallback) {
    int64_t count = json_get_integer(json, key, fallback);
    return count < 0 ? fallback : count;
}

bool result_from_json(const json_t *json, Result *result) {
    Outcome outcome;
    if (!json_get_text(json, "check") || !outcome_parse(json_get_text(json, "outcome"), &outcome))
        return false;
    *result = result_new(json_get_text(json, "check"), json_get_text(json, "variant"));
    result->id = count_from_json(json, "id", 0);
    result->outcome = outcome;
    result->phase = xstrdup(json_get_text(json, "phase"));
    result->signature = xstrdup(json_get_text(json, "signature"));
    result->message = xstrdup(json_get_text(json, "message"));
    result->known_id = xstrdup(json_get_text(json_object_get(json, "known"), "id"));
    result->known_note = xstrdup(json_get_text(json_object_get(json, "known"), "note"));
    result->values_checked = count_from_json(json, "values_checked", 0);
    result->build_ns = count_from_json(json, "build_ns", UNMEASURED);
    result->kernel_ns = count_from_json(json, "kernel_ns", UNMEASURED);
    result->wall_ns = count_from_json(json, "wall_ns", UNMEASURED);
    json_object_update(result->metrics, json_object_get(json, "metrics"));
    json_object_update(result->evidence, json_object_get(json, "evidence"));
    result_unpack_evidence(result);
    result->units = unit_set_from_json(json_object_get(json, "units"));
    return true;
}
