/* From a fault in a batch to a finding. Every verdict that counts is made in a new process, since a
 * miscompiled kernel may have damaged the last one. */
#include <sys/param.h>

#include "common/finding.h"
#include "common/protocol.h"
#include "fuzz/program_case.h"
#include "kernels/fuzzing/inquiry.h"

#define REDUCTION_LIMIT_NS (5 * 60 * NS_PER_SECOND)
/* While a hang is reduced each step waits this long, if the limit is not shorter. */
#define HANG_LIMIT_NS (1500 * NS_PER_MS)
enum { ROUNDS = 4, REPEATS_NEEDED = 2, MAX_MISSED_TRIES = 3, SHORT_ENOUGH_LINES = 12 };

/* Some miscompilations show only with other kernels in the program. */
typedef enum { COMPANY_NONE, COMPANY_TWIN, COMPANY_BATCH, COMPANY_COUNT } Company;

/* The fault must be of the kernel, and not of opening the device. */
static bool is_kernel_fault(const Result *result) {
    return outcome_is_fault(result->outcome) && !text_equal(result->phase, PHASE_OPEN);
}

static bool is_on_gpu(const Inquiry *inquiry, const Result *result) {
    return inquiry->lane->mission->device->type != DEVICE_CPU && is_kernel_fault(result) &&
           !text_equal(result->phase, PHASE_BUILD);
}

/* `is_known` if the kernel is to blame, and not another lane's or the card. */
static void note_hang(Inquiry *inquiry, const Result *result, bool is_known) {
    Board *board = inquiry->lane->board;
    if (result->outcome != OUTCOME_TIMEOUT || !is_on_gpu(inquiry, result))
        return;
    if (is_known)
        board->hung_ns = clock_monotonic_ns();
    if (lane_spares_gpu(inquiry->lane))
        board->is_over = inquiry->ends_run = true;
}

/* Another lane notices that a hang has struck it only when its own limit is up. */
static bool was_near_a_hang(const Inquiry *inquiry) {
    int64_t hung_ns = inquiry->lane->board->hung_ns;
    return hung_ns && hung_ns + 2 * GPU_LAUNCH_LIMIT_NS > inquiry->began_ns;
}

/* With the kernels that ran before it, since a miscompiled one may read what they left behind. */
static Result run_in_batch(const Inquiry *inquiry) {
    Lane *lane = inquiry->lane;
    for (size_t which = 0;; which++) {
        Result result = batch_run(inquiry->suspect.batch, which, &lane->tester, lane->mission->limit_ns);
        if (which == inquiry->suspect.which || (result.outcome != OUTCOME_FAIL && result.phase))
            return result;
        result_clear(&result);
    }
}

static bool fails_afresh(Inquiry *inquiry, Program *program, Company company) {
    Lane *lane = inquiry->lane;
    program->styles = (program->styles & ~(unsigned)STYLE_TWIN) | (company == COMPANY_TWIN ? STYLE_TWIN : 0);
    Case *test = company == COMPANY_BATCH ? NULL : program_case_alone(program);
    tester_close(&lane->tester);
    lane->tester.abandon_ns = INT64_MAX;
    Result result = test ? tester_run(&lane->tester, test, lane->mission->limit_ns) : run_in_batch(inquiry);
    note_hang(inquiry, &result, true);
    bool fails = is_kernel_fault(&result), was_made = fails || result.outcome == OUTCOME_PASS;
    inquiry->tries += was_made;
    inquiry->missed_tries += !was_made;
    inquiry->failures += fails;
    Result *kept = fails ? &inquiry->fault : was_made ? NULL : &inquiry->obstacle;
    result_clear(kept ? kept : &result);
    if (kept)
        *kept = result;
    Case *spare = fails ? inquiry->test : test;
    if (spare)
        case_free(spare);
    if (fails)
        inquiry->test = test;
    return fails;
}

/* The least company in which the fault repeats, or COMPANY_COUNT. */
static Company find_company(Inquiry *inquiry) {
    unsigned failures[COMPANY_COUNT] = {0};
    Company last = inquiry->suspect.batch->count > 1 ? COMPANY_BATCH : COMPANY_TWIN;
    for (unsigned round = 0; round < ROUNDS; round++)
        for (Company company = 0; company <= last && inquiry->missed_tries < MAX_MISSED_TRIES; company++)
            while (fails_afresh(inquiry, inquiry->program, company))
                /* A hang is too dear to wait for twice more. */
                if (++failures[company] == REPEATS_NEEDED || inquiry->fault.outcome == OUTCOME_TIMEOUT)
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
        note_hang(inquiry, &result, true);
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

/* False if the program stays as it was, or is still long when time runs out. */
static bool reduce_fault(Inquiry *inquiry) {
    const Lane *lane = inquiry->lane;
    bool is_cpu = lane->mission->device->type == DEVICE_CPU;
    if (inquiry->ends_run)
        return false;
    inquiry_report_pending(inquiry);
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
    return is_finished || case_source_lines(inquiry->test) < SHORT_ENOUGH_LINES;
}

/* Why the card is not to blame for a fault that did not repeat, or NULL. */
static const char *find_excuse(const Inquiry *inquiry, bool was_killed) {
    const Result *fault = &inquiry->fault;
    if (text_equal(fault->phase, PHASE_BUILD))
        return "a build takes place on the host";
    if (was_killed)
        return "the host may have run out of memory";
    if (fault->outcome == OUTCOME_TIMEOUT && !is_on_gpu(inquiry, fault))
        return "the host may have been busy";
    if (!inquiry->tries && inquiry->obstacle.outcome == OUTCOME_BUSY)
        return "another job has the device";
    if (is_on_gpu(inquiry, fault))
        board_await_turns(inquiry->lane->board);
    return was_near_a_hang(inquiry) ? "another kernel has hung the GPU" : NULL;
}

void investigate(Lane *lane, Suspect suspect, Result fault) {
    Inquiry inquiry = {.lane = lane,
                       .suspect = suspect,
                       .program = program_copy(suspect.program),
                       .fault = fault,
                       .obstacle = result_new(FUZZ_CHECK, NULL),
                       .began_ns = clock_monotonic_ns()};
    bool was_killed = lane->tester.was_killed;
    bool takes_turn = is_on_gpu(&inquiry, &fault) && fault.outcome != OUTCOME_FAIL;
    note_hang(&inquiry, &fault, false);
    if (takes_turn)
        board_take_turn(lane->board);
    bool may_try = !takes_turn || !lane_spares_gpu(lane) || !was_near_a_hang(&inquiry);
    Company company = may_try ? find_company(&inquiry) : COMPANY_COUNT;
    inquiry.repeats = company != COMPANY_COUNT;
    inquiry.lines_before = case_source_lines(inquiry_case(&inquiry));
    inquiry.is_reduced = company < COMPANY_BATCH && reduce_fault(&inquiry);
    tester_close(&lane->tester);
    if (takes_turn)
        board_end_turn(lane->board);

    inquiry_report(&inquiry, inquiry.repeats ? NULL : find_excuse(&inquiry, was_killed));
    result_clear(&inquiry.fault);
    result_clear(&inquiry.obstacle);
    if (inquiry.test)
        case_free(inquiry.test);
    program_free(inquiry.program);
}
