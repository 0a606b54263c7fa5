/* From a fault in a batch to a finding. Every verdict that counts is made in a new process, since a
 * miscompiled kernel may have damaged the last one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/case_json.h"
#include "common/clock.h"
#include "common/finding.h"
#include "common/protocol.h"
#include "fuzz/program_case.h"
#include "fuzz/traits.h"
#include "kernels/fuzzing/lane.h"

#define REDUCTION_LIMIT_NS (5 * 60 * NS_PER_SECOND)
/* While a hang is reduced each step waits this long, if the limit is not shorter. */
#define HANG_LIMIT_NS (1500 * NS_PER_MS)
enum { ROUNDS = 4, REPEATS_NEEDED = 2, READABLE_LINES = 25 };

/* Some miscompilations show only with other kernels in the program. */
typedef enum { COMPANY_NONE, COMPANY_TWIN, COMPANY_BATCH, COMPANY_COUNT } Company;

typedef struct {
    Lane *lane;
    Suspect suspect;
    Program *program;
    Result fault; /* as it last showed */
    Case *test;   /* in which it did; NULL for the suspect's own */
    unsigned tries, failures;
    int64_t end_ns;
    bool has_shrunk;
} Inquiry;

/* The fault must be of the kernel, and not of opening the device. */
static bool is_kernel_fault(const Result *result) {
    return outcome_is_fault(result->outcome) && !text_equal(result->phase, PHASE_OPEN);
}

static bool fails_afresh(Inquiry *inquiry, Program *program, Company company) {
    Lane *lane = inquiry->lane;
    const Suspect *suspect = &inquiry->suspect;
    program->styles = (program->styles & ~(unsigned)STYLE_TWIN) | (company == COMPANY_TWIN ? STYLE_TWIN : 0);
    Case *test = company == COMPANY_BATCH ? NULL : program_case_alone(program);
    tester_close(&lane->tester);
    lane->tester.abandon_ns = INT64_MAX;
    Result result = test ? tester_run(&lane->tester, test, lane->mission->limit_ns)
                         : batch_run(suspect->batch, suspect->which, &lane->tester, lane->mission->limit_ns);
    bool fails = is_kernel_fault(&result);
    inquiry->tries++;
    inquiry->failures += fails;
    result_clear(fails ? &inquiry->fault : &result);
    Case *spare = fails ? inquiry->test : test;
    if (spare)
        case_free(spare);
    if (fails) {
        inquiry->fault = result;
        inquiry->test = test;
    }
    return fails;
}

/* A GPU that hangs may freeze a desktop, or need a reset. */
static bool must_not_recur(const Inquiry *inquiry) {
    const Lane *lane = inquiry->lane;
    return lane->mission->device->type != DEVICE_CPU && inquiry->fault.outcome == OUTCOME_TIMEOUT &&
           !text_equal(inquiry->fault.phase, PHASE_BUILD) &&
           (lane->has_display || !lane->mission->reduces_hangs);
}

/* The least company in which the fault repeats, or COMPANY_COUNT. */
static Company find_company(Inquiry *inquiry) {
    /* A hang is too dear to wait for twice more. */
    unsigned needed = inquiry->fault.outcome == OUTCOME_TIMEOUT ? 1 : REPEATS_NEEDED,
             failures[COMPANY_COUNT] = {0};
    Company last = inquiry->suspect.batch->count > 1 ? COMPANY_BATCH : COMPANY_TWIN;
    for (unsigned round = 0; round < ROUNDS; round++)
        for (Company company = 0; company <= last; company++)
            while (fails_afresh(inquiry, inquiry->program, company))
                if (++failures[company] == needed)
                    return company;
    return COMPANY_COUNT;
}

static bool has_the_fault(const Inquiry *inquiry, const Result *result) {
    return result->outcome == inquiry->fault.outcome &&
           (result->outcome == OUTCOME_FAIL || text_equal(result->signature, inquiry->fault.signature));
}

static int find_faulty(Program *const *candidates, size_t count, void *context) {
    Inquiry *inquiry = context;
    Lane *lane = inquiry->lane;
    int64_t limit_ns = MIN(lane->mission->limit_ns, 3 * HANG_LIMIT_NS);
    limit_ns = inquiry->fault.outcome == OUTCOME_TIMEOUT ? MIN(limit_ns, HANG_LIMIT_NS) : limit_ns;
    Batch batch = {0};
    int found = TRIAL_NONE_FAILS;
    /* After a build of several has failed, they are built one by one. */
    for (size_t i = 0, first = 0, at_once = count; i < count && found == TRIAL_NONE_FAILS;) {
        if (!lane_has_time(lane) || clock_monotonic_ns() > inquiry->end_ns) {
            found = TRIAL_OUT_OF_TIME;
            break;
        }
        if (i >= first + batch.count) {
            batch_clear(&batch);
            batch = batch_new(candidates + i, MIN(at_once, count - i));
            first = i;
        }
        lane->tester.abandon_ns = lane->end_ns;
        Result result = batch_run(&batch, i - first, &lane->tester, limit_ns);
        lane->board->reducing++;
        /* A candidate may hang where the kernel itself only went wrong. */
        if (result.outcome == OUTCOME_TIMEOUT && !has_the_fault(inquiry, &result) &&
            lane->mission->device->type != DEVICE_CPU)
            inquiry->end_ns = 0;
        if (batch.count > 1 && text_equal(result.phase, PHASE_BUILD)) {
            batch_clear(&batch);
            at_once = 1;
        } else if (has_the_fault(inquiry, &result)) {
            found = (int)i;
            inquiry->has_shrunk = true;
        } else {
            i++;
        }
        result_clear(&result);
    }
    batch_clear(&batch);
    return found == TRIAL_NONE_FAILS && !lane_has_time(lane) ? TRIAL_OUT_OF_TIME : found;
}

static unsigned count_lines(const char *source) {
    unsigned lines = 0;
    for (; (source = strchr(source, '\n')); source++)
        lines++;
    return lines;
}

/* False if the program stays as it was, or is still long when time runs out. */
static bool reduce_fault(Inquiry *inquiry) {
    const Lane *lane = inquiry->lane;
    bool is_cpu = lane->mission->device->type == DEVICE_CPU;
    if (must_not_recur(inquiry))
        return false;
    const json_t *mismatch = json_array_get(json_object_get(inquiry->fault.evidence, "mismatches"), 0);
    Reduction reduction = {.find_faulty = find_faulty,
                           .context = inquiry,
                           .wrong_output =
                               program_find_output(inquiry->program, json_get_text(mismatch, "buffer")),
                           .keeps_fuel = !is_cpu};
    Program *reduced = program_copy(inquiry->program);
    inquiry->end_ns = clock_monotonic_ns() + REDUCTION_LIMIT_NS;
    bool is_finished = reduce(&reduced, &reduction);
    if (!inquiry->has_shrunk ||
        (!fails_afresh(inquiry, reduced, COMPANY_NONE) && !fails_afresh(inquiry, reduced, COMPANY_TWIN))) {
        program_free(reduced);
        return false;
    }
    program_free(inquiry->program);
    inquiry->program = reduced;
    return is_finished || count_lines(inquiry->test->source) < READABLE_LINES / 2;
}

void describe_fault(Result *fault, const Case *test, bool repeats) {
    json_object_update_new(fault->evidence, json_pack("{sb si}", "repeatable", repeats, "lines",
                                                      (int)count_lines(test->source)));
    json_object_del(fault->evidence, "output_hash");
    if (outcome_is_fault(fault->outcome))
        json_object_set_new(fault->evidence, "case", case_to_json(test));
    if (repeats && fault->outcome == OUTCOME_FAIL)
        result_set(fault, OUTCOME_FAIL, fault->phase, SIGNATURE_MISCOMPILED, "%s", fault->message);
}

static char *name_finding(const Result *fault, bool is_reduced, uint64_t traits) {
    Text name = {0};
    text_printf(&name, "%s%s-", text_equal(fault->phase, PHASE_BUILD) ? "build-" : "",
                fault->outcome == OUTCOME_FAIL      ? "wrong"
                : fault->outcome == OUTCOME_TIMEOUT ? "hang"
                                                    : outcome_name(fault->outcome));
    if (is_reduced)
        traits_name(&name, traits);
    else
        text_add(&name, "unreduced");
    name.bytes[MIN(name.length, FINDING_MAX_NAME)] = '\0';
    return text_take(&name);
}

void investigate(Lane *lane, Suspect suspect, Result fault) {
    Inquiry inquiry = {
        .lane = lane, .suspect = suspect, .program = program_copy(suspect.program), .fault = fault};
    if (must_not_recur(&inquiry))
        lane->board->is_over = true;
    Company company = find_company(&inquiry);
    bool repeats = company != COMPANY_COUNT;
    unsigned tries = inquiry.tries, failures = inquiry.failures;
    unsigned lines_before =
        count_lines((inquiry.test ? inquiry.test : suspect.batch->cases[suspect.which])->source);
    bool is_reduced = company < COMPANY_BATCH && reduce_fault(&inquiry);
    tester_close(&lane->tester);

    const Case *test = inquiry.test ? inquiry.test : suspect.batch->cases[suspect.which];
    uint64_t traits = traits_essential(traits_of(inquiry.program));
    Result *result = &inquiry.fault;
    describe_fault(result, test, repeats);
    json_object_update_new(result->evidence,
                           json_pack("{so sb si}", "program", json_hex(suspect.seed), "reduced", is_reduced,
                                     "lines_before", (int)lines_before));
    result->variant = repeats ? name_finding(result, is_reduced, traits)
                              : xasprintf(FUZZ_FLEETING_PREFIX "%016" PRIx64, suspect.seed);
    if (repeats)
        result_set(result, result->outcome, result->phase, result->signature,
                   "in a generated kernel of %u lines, %s", count_lines(test->source), result->message);
    else
        result_set(result, result->outcome, result->phase, result->signature,
                   "in a generated kernel, %s; it showed again in %u of %u tries, which points at the card",
                   result->message, failures, tries);
    if (must_not_recur(&inquiry))
        result_set(result, result->outcome, result->phase, result->signature,
                   "%s; the run ends here, so as not to hang the GPU again", result->message);
    lane_report(lane, *result, is_reduced ? traits : UINT64_MAX);
    if (inquiry.test)
        case_free(inquiry.test);
    program_free(inquiry.program);
}
