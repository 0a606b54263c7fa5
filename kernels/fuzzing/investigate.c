/* From a fault in a batch to a finding, or to the reason why it is none. */
#include "common/finding.h"
#include "common/protocol.h"
#include "kernels/fuzzing/confirm.h"
#include "kernels/fuzzing/shrink.h"

/* Another lane notices that a hang has struck it only when its own limit is up. */
static bool was_near_a_hang(const Inquiry *inquiry) {
    int64_t hung_ns = inquiry->lane->board->hung_ns;
    return hung_ns && hung_ns + 2 * GPU_LAUNCH_LIMIT_NS > inquiry->began_ns;
}

/* Why the card is not to blame for a fault that did not repeat, or NULL. */
static const char *find_excuse(const Inquiry *inquiry, bool was_killed) {
    const Result *fault = &inquiry->fault;
    if (text_equal(fault->phase, PHASE_BUILD))
        return "a build takes place on the host";
    if (was_killed)
        return "the host may have run out of memory";
    if (fault->outcome == OUTCOME_TIMEOUT && !confirm_is_on_gpu(inquiry, fault))
        return "the host may have been busy";
    if (!inquiry->tries && inquiry->obstacle.outcome == OUTCOME_BUSY)
        return "another job has the device";
    if (confirm_is_on_gpu(inquiry, fault))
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
    bool repeats_in_place = confirm_in_place(&inquiry, board_note_fault(lane->board));
    bool was_killed = lane->tester.was_killed;
    bool takes_turn = confirm_is_on_gpu(&inquiry, &inquiry.fault) && inquiry.fault.outcome != OUTCOME_FAIL;
    confirm_note_hang(&inquiry, &inquiry.fault, false);
    if (takes_turn)
        board_take_turn(lane->board);
    bool may_try = !takes_turn || !lane_spares_gpu(lane) || !was_near_a_hang(&inquiry);
    Company company = may_try ? confirm_company(&inquiry) : COMPANY_COUNT;
    inquiry.repeats = company != COMPANY_COUNT;
    inquiry.needs_earlier_runs = company == COMPANY_SERIES;
    inquiry.lines_before = case_source_lines(inquiry_case(&inquiry));
    inquiry.is_reduced = company < COMPANY_BATCH && shrink_fault(&inquiry);
    tester_close(&lane->tester);
    if (takes_turn)
        board_end_turn(lane->board);

    const char *excuse = inquiry.repeats ? NULL : find_excuse(&inquiry, was_killed);
    if (!inquiry.repeats && !excuse && repeats_in_place)
        inquiry.repeats = inquiry.needs_earlier_runs = true;
    inquiry_report(&inquiry, excuse);
    result_clear(&inquiry.fault);
    result_clear(&inquiry.obstacle);
    if (inquiry.test)
        case_free(inquiry.test);
    program_free(inquiry.program);
}
