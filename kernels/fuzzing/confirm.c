#include "kernels/fuzzing/confirm.h"

#include <sys/param.h>

#include "common/protocol.h"
#include "fuzz/program_case.h"

enum { ROUNDS = 4, REPEATS_NEEDED = 2, MAX_MISSED_TRIES = 3 };
enum { MAX_TRIES_IN_PLACE = 64, RIGHT_FOR_A_TRY = 8 };

/* The fault must be of the kernel, and not of opening the device. */
static bool is_kernel_fault(const Result *result) {
    return outcome_is_fault(result->outcome) && !text_equal(result->phase, PHASE_OPEN);
}

bool confirm_is_on_gpu(const Inquiry *inquiry, const Result *result) {
    return inquiry->lane->mission->device->type != DEVICE_CPU && is_kernel_fault(result) &&
           !text_equal(result->phase, PHASE_BUILD);
}

void confirm_note_hang(Inquiry *inquiry, const Result *result, bool is_known) {
    Board *board = inquiry->lane->board;
    if (result->outcome != OUTCOME_TIMEOUT || !confirm_is_on_gpu(inquiry, result))
        return;
    if (is_known)
        board->hung_ns = clock_monotonic_ns();
    if (lane_spares_gpu(inquiry->lane))
        board->is_over = inquiry->ends_run = true;
}

static Case *make_case(const Inquiry *inquiry, const Program *program, Company company) {
    return company == COMPANY_SERIES  ? NULL
           : company == COMPANY_BATCH ? batch_case_up_to(inquiry->suspect.batch, inquiry->suspect.which)
                                      : program_case_alone(program);
}

static Result run_series(const Inquiry *inquiry) {
    Lane *lane = inquiry->lane;
    for (size_t which = 0;; which++) {
        Result result = batch_run(inquiry->suspect.batch, which, &lane->tester, lane->mission->limit_ns);
        if (which == inquiry->suspect.which || (result.outcome != OUTCOME_FAIL && result.phase))
            return result;
        result_clear(&result);
    }
}

bool confirm_may_launch(const Lane *lane) {
    return !lane->board->hung_ns || !lane_spares_gpu(lane);
}

/* A miscompiled kernel that reads an unset register is wrong only now and then, and needs many tries. A card
 * that strikes any kernel leaves short gaps between its faults, and so earns too few to strike twice more. */
static unsigned count_tries_in_place(const Lane *lane, uint64_t right_since_fault) {
    uint64_t earned = right_since_fault / RIGHT_FOR_A_TRY;
    if (earned > REPEATS_NEEDED)
        return (unsigned)MIN(earned, MAX_TRIES_IN_PLACE);
    /* In a process's first program it has no more history than a try in a new process gives it. */
    return lane->tester.builds < 2 ? 0 : REPEATS_NEEDED;
}

bool confirm_in_place(Inquiry *inquiry, uint64_t right_since_fault) {
    Lane *lane = inquiry->lane;
    unsigned tries = count_tries_in_place(lane, right_since_fault);
    if (inquiry->fault.outcome != OUTCOME_FAIL || !tries)
        return false;
    lane->tester.abandon_ns = INT64_MAX;
    /* A bit may have flipped in the program's code on the card. */
    tester_forget_program(&lane->tester);
    while (inquiry->tries_in_place < tries && inquiry->failures_in_place < REPEATS_NEEDED &&
           confirm_may_launch(lane)) {
        Result result = tester_run(&lane->tester, inquiry_case(inquiry), lane->mission->limit_ns);
        bool fails = is_kernel_fault(&result) && !text_equal(result.phase, PHASE_BUILD);
        bool was_made = fails || result.outcome == OUTCOME_PASS;
        inquiry->tries_in_place += was_made;
        inquiry->failures_in_place += fails;
        /* Anything worse than a wrong answer has ended the process. */
        if (fails && result.outcome != OUTCOME_FAIL) {
            result_clear(&inquiry->fault);
            inquiry->fault = result;
            return inquiry->failures_in_place == MIN(inquiry->tries_in_place, REPEATS_NEEDED);
        }
        result_clear(&result);
        /* The run may be over because another lane's kernel hangs the GPU. */
        if (!was_made || (!fails && lane->board->is_over))
            return false;
    }
    return inquiry->failures_in_place == REPEATS_NEEDED;
}

/* Whether a try's fault may be none of the kernel's. */
static bool is_stray(const Inquiry *inquiry, const Result *result, Company company) {
    bool is_other = result->outcome != inquiry->fault.outcome;
    /* One timeout may be another lane's doing, and does not turn a known fault into a hang. */
    if (result->outcome == OUTCOME_TIMEOUT && is_other && inquiry->repeats)
        return true;
    /* The driver may be unable to build or run the litter. */
    return company == COMPANY_LITTER &&
           (text_equal(result->phase, PHASE_BUILD) || (is_other && result->outcome != OUTCOME_TIMEOUT));
}

bool confirm_afresh(Inquiry *inquiry, Program *program, Company company) {
    Lane *lane = inquiry->lane;
    program->styles = (program->styles & ~(unsigned)STYLE_TWIN) | (company == COMPANY_TWIN ? STYLE_TWIN : 0);
    program->litter = company == COMPANY_LITTER ? litter_for(lane->mission->device) : (Litter){0};
    Case *test = make_case(inquiry, program, company);
    tester_close(&lane->tester);
    lane->tester.abandon_ns = INT64_MAX;
    Result result = test ? tester_run(&lane->tester, test, lane->mission->limit_ns) : run_series(inquiry);
    confirm_note_hang(inquiry, &result, true);
    bool fails = is_kernel_fault(&result) && !is_stray(inquiry, &result, company);
    bool was_made = fails || result.outcome == OUTCOME_PASS;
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

static bool may_matter(const Inquiry *inquiry, Company company) {
    return company == COMPANY_LITTER   ? !text_equal(inquiry->fault.phase, PHASE_BUILD)
           : company == COMPANY_BATCH  ? inquiry->suspect.batch->count > 1
           : company == COMPANY_SERIES ? inquiry->suspect.which > 0
                                       : true;
}

Company confirm_company(Inquiry *inquiry) {
    unsigned failures[COMPANY_COUNT] = {0};
    for (unsigned round = 0; round < ROUNDS; round++)
        for (Company company = 0; company < COMPANY_COUNT && inquiry->missed_tries < MAX_MISSED_TRIES;
             company++)
            while (may_matter(inquiry, company) && confirm_afresh(inquiry, inquiry->program, company))
                /* A hang is too dear to wait for twice more. */
                if (++failures[company] == REPEATS_NEEDED || inquiry->fault.outcome == OUTCOME_TIMEOUT)
                    return company;
    return COMPANY_COUNT;
}
