#include "kernels/fuzzer/triage_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/random.h"
#include "kernels/fuzzer/language/constructs.h"

unsigned case_source_lines(const Case *test) {
    unsigned lines = 0;
    for (const char *at = test->source; (at = strchr(at, '\n')); at++)
        lines++;
    return lines;
}

const Case *triage_case(const Triage *triage) {
    return triage->test ? triage->test : triage->origin.batch->cases[triage->origin.which];
}

void describe_fault(Result *fault, const Case *test, bool repeats) {
    unsigned lines = case_source_lines(test);
    json_object_update_new(fault->evidence, json_pack("{sb si}", "repeatable", repeats, "lines", (int)lines));
    json_object_del(fault->evidence, "output_hash");
    if (!outcome_is_fault(fault->outcome))
        return;
    json_object_set_new(fault->evidence, "case", case_to_json(test));
    result_set(fault, fault->outcome, fault->phase,
               repeats && fault->outcome == OUTCOME_FAIL ? SIGNATURE_MISCOMPILED : fault->signature,
               "in a generated kernel of %u lines, %s", lines, fault->message);
}

static void add_kind(Text *name, const Result *fault) {
    text_printf(name, "%s%s", text_equal(fault->phase, PHASE_BUILD) ? FUZZ_BUILD_PREFIX : "",
                fault->outcome == OUTCOME_FAIL      ? "wrong"
                : fault->outcome == OUTCOME_TIMEOUT ? "hang"
                                                    : outcome_name(fault->outcome));
}

/* A long kernel has nearly every construct, so those say nothing of its bug. */
static void add_needs(const Triage *triage, Result *fault) {
    enum { TELLING_LINES = 20 };
    if (!triage->repeats || triage->needs_earlier_runs ||
        (!triage->is_reduced && case_source_lines(triage_case(triage)) > TELLING_LINES))
        return;
    Text kind = {0};
    add_kind(&kind, fault);
    char *needs = constructs_list_needs(triage->program, kind.bytes);
    json_object_set_new(fault->evidence, "needs", json_string(needs));
    free(needs);
    free(kind.bytes);
}

static char *name_finding(const Triage *triage, uint64_t constructs) {
    Text name = {0};
    add_kind(&name, &triage->fault);
    text_add(&name, "-");
    if (triage->is_reduced)
        constructs_name(&name, constructs);
    else
        text_add(&name, triage->needs_earlier_runs ? "after-others" : "unreduced");
    name.bytes[MIN(name.length, FINDING_MAX_NAME)] = '\0';
    return text_take(&name);
}

static void add_conclusion(const Triage *triage, Result *fault, const char *other_cause) {
    Text words = {0};
    text_add(&words, fault->message);
    if (other_cause)
        text_printf(&words, "; it is not known to repeat, and %s", other_cause);
    else if (!triage->tries)
        text_printf(&words, "; it could not be tried again: %s", triage->obstacle.message);
    else if (!triage->repeats)
        text_printf(&words, "; it showed again in %u of %u tries, which points at the card",
                    triage->failures + triage->failures_in_place, triage->tries + triage->tries_in_place);
    if (triage->needs_earlier_runs)
        text_add(&words, "; it repeated only after other kernels' runs, so its reproducer may pass");
    if (triage->ends_run)
        text_add(&words, "; the run ends here, so as not to hang the GPU again");
    result_set(fault, other_cause ? OUTCOME_SKIP : fault->outcome, other_cause ? NULL : fault->phase,
               other_cause ? NULL : fault->signature, "%s", words.bytes);
    free(words.bytes);
}

static void add_case_hash(json_t *evidence) {
    char *text = json_to_line(json_object_get(evidence, "case"));
    json_object_set_new(evidence, "case_hash", json_hex(hash_text(0, text)));
    free(text);
}

static Result conclude(const Triage *triage, uint64_t constructs, const char *other_cause) {
    uint64_t seed = triage->origin.seed;
    Result fault = result_copy(&triage->fault);
    describe_fault(&fault, triage_case(triage), triage->repeats);
    json_object_update_new(fault.evidence,
                           json_pack("{so sb si}", "program", json_hex(seed), "reduced", triage->is_reduced,
                                     "lines_before", (int)triage->lines_before));
    if (triage->needs_earlier_runs)
        json_object_set_new(fault.evidence, "needs_earlier_runs", json_true());
    if (other_cause)
        json_object_del(fault.evidence, "case");
    else
        add_case_hash(fault.evidence);
    fault.variant = triage->repeats ? name_finding(triage, constructs)
                    : other_cause   ? xstrdup(FUZZ_UNCONFIRMED_VARIANT)
                                    : xasprintf(FUZZ_ONCE_PREFIX "%016" PRIx64, seed);
    add_needs(triage, &fault);
    add_conclusion(triage, &fault, other_cause);
    return fault;
}

void triage_report_pending(const Triage *triage) {
    Result fault =
        conclude(triage, 0, triage->repeats ? NULL : "the run was stopped before it was tried again");
    /* A later run may not meet it again, so even a fault that is not confirmed keeps its kernel. */
    if (!triage->repeats)
        json_object_set_new(fault.evidence, "case", case_to_json(triage_case(triage)));
    channel_send(triage->job->campaign, "pending", result_to_json(&fault));
    result_clear(&fault);
}

void triage_report(const Triage *triage, const char *other_cause) {
    uint64_t constructs = constructs_essential(constructs_of(triage->program));
    job_report(triage->job, conclude(triage, constructs, other_cause),
               triage->is_reduced ? constructs : UINT64_MAX);
}
