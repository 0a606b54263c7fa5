#include "kernels/harness/fingerprint.h"

#include "common/model/protocol.h"
#include "kernels/harness/execute.h"

typedef struct {
    const Session *session;
    const Job *job;
    Result result;
    bool pilot_failed;
} Trial;

static Trial trial_new(const Session *session, const Job *job, const Result *first) {
    return (Trial){session, job, result_new(first->check, first->variant), false};
}

static bool run_pilot(Maker *maker, Case *pilot, int64_t *steps_ns) {
    Trial *trial = maker->harness;
    *steps_ns = execute_case(trial->session, trial->job->unit, pilot, &trial->result);
    case_free(pilot);
    trial->pilot_failed = trial->result.outcome != OUTCOME_PASS;
    return !trial->pilot_failed;
}

/* The same case for every seed and profile, and for large and small cards of one kind. */
static void run_on_fixed_inputs(Trial *trial) {
    const Job *job = trial->job;
    Device device = trial->session->device;
    device.limits.compute_units = 1;
    Maker maker = {.device = &device,
                   .profile = PROFILE_QUICK,
                   .variant = job->variant,
                   .group_limit = job->unit->group_limit,
                   .probe = run_pilot,
                   .remember = maker_forget,
                   .harness = trial};
    Case *test = case_new(job->unit->standalone, job->unit->options);
    job->check->make(test, &maker);
    if (!trial->pilot_failed)
        execute_case(trial->session, job->unit, test, &trial->result);
    case_free(test);
}

static bool covers_fields(const Result *fixed, const Result *seeded) {
    const json_t *offered = json_object_get(fixed->evidence, "wrong_fields");
    const json_t *needed = json_object_get(seeded->evidence, "wrong_fields");
    for (size_t i = 0; i < json_array_size(needed); i++) {
        size_t at = 0;
        while (at < json_array_size(offered) &&
               !json_equal(json_array_get(offered, at), json_array_get(needed, i)))
            at++;
        if (at == json_array_size(offered))
            return false;
    }
    return true;
}

static bool repeats(const Session *session, const Job *job, const Result *first) {
    Trial again = trial_new(session, job, first);
    execute_case(session, job->unit, job->made, &again.result);
    bool same = json_equal(json_object_get(again.result.evidence, "mismatch_hash"),
                           json_object_get(first->evidence, "mismatch_hash"));
    result_clear(&again.result);
    return same;
}

void fingerprint_fault(const Session *session, const Job *job, Result *result) {
    /* Timed and soak cases are sized by the device's speed, so they have no fixed form. */
    if (result->outcome != OUTCOME_FAIL || !text_equal(result->signature, SIGNATURE_UNEXPLAINED) ||
        !job->made->seeded || job->check->timed || job->check->from == PROFILE_SOAK)
        return;
    Trial fixed = trial_new(session, job, result);
    run_on_fixed_inputs(&fixed);
    if (fixed.result.outcome == OUTCOME_FAIL && !fixed.pilot_failed && covers_fields(&fixed.result, result) &&
        repeats(session, job, result))
        json_object_set(result->evidence, "output_hash",
                        json_object_get(fixed.result.evidence, "mismatch_hash"));
    result_clear(&fixed.result);
}
