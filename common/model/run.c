#include "common/model/run.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/util/clock.h"

Run *run_new(void) {
    Run *run = xmalloc(sizeof *run);
    *run = (Run){.version = PACKAGE_VERSION, .details = json_object()};
    return run;
}

Run *run_copy(const Run *run, RunDetail detail) {
    Run *copy = xmalloc(sizeof *copy);
    *copy = *run;
    copy->details = json_deep_copy(run->details);
    copy->result_count = detail == RUN_WITH_RESULTS ? run->result_count : 0;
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
    json_decref(run->details);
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
    for (size_t i = 0; i < run->result_count; i++) {
        run->counts.outcomes[run->results[i].outcome]++;
        run->counts.known += run->results[i].known_id && outcome_is_fault(run->results[i].outcome);
    }
    const Result *worst = run_worst_fault(run);
    run->outcome = worst                                ? worst->outcome
                   : run->counts.outcomes[OUTCOME_PASS] ? OUTCOME_PASS
                   : run->counts.outcomes[OUTCOME_BUSY] ? OUTCOME_BUSY
                                                        : OUTCOME_SKIP;
}

bool run_tested_anything(const Run *run) {
    return run->outcome == OUTCOME_PASS || outcome_is_fault(run->outcome) || run->counts.known;
}

json_t *run_to_json(const Run *run, RunDetail detail) {
    json_t *counts = json_object();
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_object_set_new(counts, outcome_name(outcome), json_integer(run->counts.outcomes[outcome]));
    json_object_set_new(counts, "known", json_integer(run->counts.known));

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
                             "counts", counts);
    json_object_update_missing(json, run->details);
    if (detail == RUN_WITH_RESULTS) {
        json_t *results = json_array();
        for (size_t i = 0; i < run->result_count; i++)
            json_array_append_new(results, result_to_json(&run->results[i]));
        json_object_set_new(json, "limits", device_limits_to_json(&run->device.limits));
        json_object_set_new(json, "results", results);
    }
    return json;
}
