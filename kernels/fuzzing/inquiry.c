#include "kernels/fuzzing/inquiry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/random.h"
#include "fuzz/traits.h"

unsigned case_source_lines(const Case *test) {
    unsigned lines = 0;
    for (const char *at = test->source; (at = strchr(at, '\n')); at++)
        lines++;
    return lines;
}

const Case *inquiry_case(const Inquiry *inquiry) {
    return inquiry->test ? inquiry->test : inquiry->suspect.batch->cases[inquiry->suspect.which];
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

static char *name_finding(const Inquiry *inquiry, uint64_t traits) {
    const Result *fault = &inquiry->fault;
    Text name = {0};
    text_printf(&name, "%s%s-", text_equal(fault->phase, PHASE_BUILD) ? FUZZ_BUILD_PREFIX : "",
                fault->outcome == OUTCOME_FAIL      ? "wrong"
                : fault->outcome == OUTCOME_TIMEOUT ? "hang"
                                                    : outcome_name(fault->outcome));
    if (inquiry->is_reduced)
        traits_name(&name, traits);
    else
        text_add(&name, inquiry->needs_earlier_runs ? "after-others" : "unreduced");
    name.bytes[MIN(name.length, FINDING_MAX_NAME)] = '\0';
    return text_take(&name);
}

static void add_conclusion(const Inquiry *inquiry, Result *fault, const char *excuse) {
    Text words = {0};
    text_add(&words, fault->message);
    if (excuse)
        text_printf(&words, "; it is not known to repeat, and %s", excuse);
    else if (!inquiry->tries)
        text_printf(&words, "; it could not be tried again: %s", inquiry->obstacle.message);
    else if (!inquiry->repeats)
        text_printf(&words, "; it showed again in %u of %u tries, which points at the card",
                    inquiry->failures + inquiry->failures_in_place, inquiry->tries + inquiry->tries_in_place);
    if (inquiry->needs_earlier_runs)
        text_add(&words, "; it repeated only after other kernels' runs, so its reproducer may pass");
    if (inquiry->ends_run)
        text_add(&words, "; the run ends here, so as not to hang the GPU again");
    result_set(fault, excuse ? OUTCOME_SKIP : fault->outcome, excuse ? NULL : fault->phase,
               excuse ? NULL : fault->signature, "%s", words.bytes);
    free(words.bytes);
}

static void add_case_hash(json_t *evidence) {
    char *text = json_to_line(json_object_get(evidence, "case"));
    json_object_set_new(evidence, "case_hash", json_hex(hash_text(0, text)));
    free(text);
}

static Result conclude(const Inquiry *inquiry, uint64_t traits, const char *excuse) {
    uint64_t seed = inquiry->suspect.seed;
    Result fault = result_copy(&inquiry->fault);
    describe_fault(&fault, inquiry_case(inquiry), inquiry->repeats);
    json_object_update_new(fault.evidence,
                           json_pack("{so sb si}", "program", json_hex(seed), "reduced", inquiry->is_reduced,
                                     "lines_before", (int)inquiry->lines_before));
    if (inquiry->needs_earlier_runs)
        json_object_set_new(fault.evidence, "needs_earlier_runs", json_true());
    if (excuse)
        json_object_del(fault.evidence, "case");
    else
        add_case_hash(fault.evidence);
    fault.variant = inquiry->repeats ? name_finding(inquiry, traits)
                    : excuse         ? xstrdup(FUZZ_UNCONFIRMED_VARIANT)
                                     : xasprintf(FUZZ_ONCE_PREFIX "%016" PRIx64, seed);
    add_conclusion(inquiry, &fault, excuse);
    return fault;
}

void inquiry_report_pending(const Inquiry *inquiry) {
    Result fault = conclude(inquiry, 0, NULL);
    json_object_set_new(fault.evidence, "count", json_integer(1));
    channel_send(inquiry->lane->campaign, "pending", result_to_json(&fault));
    result_clear(&fault);
}

void inquiry_report(const Inquiry *inquiry, const char *excuse) {
    uint64_t traits = traits_essential(traits_of(inquiry->program));
    lane_report(inquiry->lane, conclude(inquiry, traits, excuse), inquiry->is_reduced ? traits : UINT64_MAX);
}
