#include "common/model/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "common/util/random.h"

Run *run_new(void) {
    Run *run = xmalloc(sizeof *run);
    *run = (Run){.version = PACKAGE_VERSION};
    return run;
}

Run *run_copy(const Run *run, RunExtent extent) {
    Run *copy = xmalloc(sizeof *copy);
    *copy = *run;
    copy->result_count = extent == RUN_WITH_RESULTS ? run->result_count : 0;
    copy->results = xcalloc(copy->result_count, sizeof(Result));
    for (size_t i = 0; i < copy->result_count; i++)
        copy->results[i] = result_copy(&run->results[i]);
    return copy;
}

void run_free(Run *run) {
    if (!run)
        return;
    for (size_t i = 0; i < run->result_count; i++)
        result_clear(&run->results[i]);
    free(run->results);
    free(run);
}

const Result *run_worst_fault(const Run *run) {
    const Result *worst = NULL;
    for (size_t i = 0; i < run->result_count; i++)
        if (result_is_new_fault(&run->results[i]) && (!worst || run->results[i].outcome < worst->outcome))
            worst = &run->results[i];
    return worst;
}

void run_summarise(Run *run) {
    run->counts = (RunCounts){0};
    for (size_t i = 0; i < run->result_count; i++)
        run_counts_add(&run->counts, &run->results[i]);
    const Result *worst = run_worst_fault(run);
    run->outcome = worst                                ? worst->outcome
                   : run->counts.outcomes[OUTCOME_PASS] ? OUTCOME_PASS
                   : run->counts.outcomes[OUTCOME_BUSY] ? OUTCOME_BUSY
                                                        : OUTCOME_SKIP;
}

/* A call that the driver refuses, or a crash of its compiler, never reaches the card. */
static bool has_crashed_on_card(const VariantResult *variant) {
    return (variant->outcome == OUTCOME_CRASH || variant->outcome == OUTCOME_TIMEOUT) &&
           !(variant->signature && strstr(variant->signature, ":" PHASE_BUILD));
}

bool run_has_known_crash(const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (result_is_of_finding(result) && outcome_is_fault(result->outcome) &&
            result->outcome != OUTCOME_FAIL)
            return true;
        for (size_t i = 0; i < result->variant_count; i++)
            if (result->variants[i].known_id && has_crashed_on_card(&result->variants[i]))
                return true;
    }
    return false;
}

const char *run_first_message(const Run *run, Outcome outcome, const char *fallback) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome == outcome && result->message)
            return result->message;
    return fallback;
}

bool run_tested_anything(const Run *run) {
    return run->outcome == OUTCOME_PASS || outcome_is_fault(run->outcome) || run->counts.known;
}

bool run_was_put_off(const Run *run) {
    return *run->details.interrupted ||
           (!outcome_is_fault(run->outcome) &&
            run->counts.outcomes[OUTCOME_BUSY] > run->counts.outcomes[OUTCOME_PASS]);
}

bool run_is_rerun(const Run *run) {
    return run->details.reason == RUN_REASON_RERUN;
}

bool run_is_whole(const Run *run) {
    return !run_is_rerun(run) && !run->details.partial && !run_was_put_off(run);
}

void run_counts_add(RunCounts *counts, const Result *result) {
    counts->outcomes[result->outcome]++;
    counts->known += result->known_id && outcome_is_fault(result->outcome);
}

json_t *run_counts_to_json(const RunCounts *counts) {
    json_t *json = json_object();
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_object_set_new_nocheck(json, outcome_name(outcome), json_integer(counts->outcomes[outcome]));
    json_object_set_new(json, "known", json_integer(counts->known));
    return json;
}

RunCounts run_counts_from_json(const json_t *json) {
    RunCounts counts = {.known = json_get_integer(json, "known", 0)};
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        counts.outcomes[outcome] = json_get_integer(json, outcome_name(outcome), 0);
    return counts;
}

json_t *run_to_json(const Run *run, RunExtent extent) {
    json_t *json = json_pack("{so* so ss so so ss ss sI ss so}",               //
                             "id", run->id ? json_integer(run->id) : NULL,     //
                             "device", device_to_brief_json(&run->device),     //
                             "profile", profile_name(run->profile),            //
                             "seed", json_sprintf("0x%016" PRIx64, run->seed), //
                             "version", json_text(run->version),               //
                             "started", clock_format(run->started).text,       //
                             "finished", clock_format(run->finished).text,     //
                             "wall_ns", (json_int_t)run->wall_ns,              //
                             "outcome", outcome_name(run->outcome),            //
                             "counts", run_counts_to_json(&run->counts));
    json_object_update_new(json, run_details_to_json(&run->details));
    if (extent == RUN_WITH_RESULTS) {
        json_t *results = json_array();
        for (size_t i = 0; i < run->result_count; i++)
            json_array_append_new(results, result_to_json(&run->results[i]));
        json_object_set_new(json, "limits", device_limits_to_json(&run->device.limits));
        json_object_set_new(json, "results", results);
    }
    return json;
}

Run *run_from_json(const json_t *json) {
    const json_t *device = json_object_get(json, "device"), *results = json_object_get(json, "results");
    Run *run = run_new();
    run->device = device_from_brief_json(device);
    text_copy_line(run->version, sizeof run->version, json_get_text_or_empty(json, "version"));
    run->id = json_get_integer(json, "id", 0);
    run->wall_ns = json_get_integer(json, "wall_ns", 0);
    run->details = run_details_from_json(json);
    Problem ignored;
    bool valid = json_is_array(results) &&
                 profile_parse(json_get_text_or_empty(json, "profile"), &run->profile, &ignored) &&
                 random_parse_seed(json_get_text_or_empty(json, "seed"), &run->seed, &ignored) &&
                 outcome_parse(json_get_text(json, "outcome"), &run->outcome);
    for (size_t i = 0; valid && i < json_array_size(results); i++)
        valid = result_from_json(json_array_get(results, i), APPEND(run->results, run->result_count));
    if (!valid) {
        run_free(run);
        return NULL;
    }
    /* An old run may have lost its results, but not its outcome. */
    if (run->result_count)
        run_summarise(run);
    return run;
}
