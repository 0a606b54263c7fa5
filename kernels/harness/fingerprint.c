#include "kernels/harness/fingerprint.h"

#include "common/model/protocol.h"
#include "kernels/harness/execute.h"

typedef struct {
    const Session *session;
    const PlannedVariant *planned;
    Result result;
    bool calibration_failed;
} Rerun;

static Rerun rerun_new(const Session *session, const PlannedVariant *planned, const Result *first) {
    return (Rerun){session, planned, result_new(first->check, first->variant), false};
}

static bool run_calibration(CaseContext *context, Case *calibration, int64_t *steps_ns) {
    Rerun *rerun = context->harness;
    *steps_ns = execute_case(rerun->session, rerun->planned->unit, calibration, &rerun->result);
    case_free(calibration);
    rerun->calibration_failed = rerun->result.outcome != OUTCOME_PASS;
    return !rerun->calibration_failed;
}

/* The same case for every seed and profile, and for large and small cards of one kind. */
static void run_on_fixed_inputs(Rerun *rerun) {
    const PlannedVariant *planned = rerun->planned;
    Device device = rerun->session->device;
    device.limits.compute_units = 1;
    CaseContext context = {.device = &device,
                           .profile = PROFILE_QUICK,
                           .variant = planned->variant,
                           .group_limit = planned->unit->group_limit,
                           .calibrate = run_calibration,
                           .record_input = context_ignore_input,
                           .harness = rerun};
    Case *test = case_new(planned->unit->standalone, planned->unit->options);
    planned->check->make(test, &context);
    if (!rerun->calibration_failed)
        execute_case(rerun->session, planned->unit, test, &rerun->result);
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

static bool repeats(const Session *session, const PlannedVariant *planned, const Result *first) {
    Rerun again = rerun_new(session, planned, first);
    execute_case(session, planned->unit, planned->made, &again.result);
    bool same = json_equal(json_object_get(again.result.evidence, "mismatch_hash"),
                           json_object_get(first->evidence, "mismatch_hash"));
    result_clear(&again.result);
    return same;
}

void fingerprint_fault(const Session *session, const PlannedVariant *planned, Result *result) {
    /* Timed cases and streams are sized by the device's speed, so they have no fixed form. */
    if (result->outcome != OUTCOME_FAIL || !text_equal(result->signature, SIGNATURE_UNEXPLAINED) ||
        !planned->made->seeded || planned->check->timed || case_compares(planned->made, COMPARE_STREAMS))
        return;
    Rerun fixed = rerun_new(session, planned, result);
    run_on_fixed_inputs(&fixed);
    if (fixed.result.outcome == OUTCOME_FAIL && !fixed.calibration_failed &&
        covers_fields(&fixed.result, result) && repeats(session, planned, result))
        json_object_set(result->evidence, "output_hash",
                        json_object_get(fixed.result.evidence, "mismatch_hash"));
    result_clear(&fixed.result);
}
