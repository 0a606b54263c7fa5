/* From a fault in a batch to a finding, or to the reason why it is none. */
#include "common/finding.h"
#include "common/protocol.h"
#include "kernels/fuzzing/blame.h"
#include "kernels/fuzzing/confirm.h"
#include "kernels/fuzzing/shrink.h"

void investigate(Lane *lane, Suspect suspect, Result fault) {
    Inquiry inquiry = {.lane = lane,
                       .suspect = suspect,
                       .program = program_copy(suspect.program),
                       .fault = fault,
                       .obstacle = result_new(FUZZ_CHECK, NULL),
                       .began_ns = clock_monotonic_ns(),
                       .was_killed = lane->tester.was_killed};
    bool repeats_in_place = confirm_in_place(&inquiry);
    inquiry.has_turn = blame_is_on_gpu(&inquiry, &inquiry.fault) && inquiry.fault.outcome != OUTCOME_FAIL;
    confirm_note_hang(&inquiry, &inquiry.fault, false);
    if (inquiry.has_turn)
        board_take_turn(lane->board);
    Company company = confirm_company(&inquiry);
    if (company == COMPANY_COUNT && !text_equal(inquiry.fault.phase, PHASE_BUILD))
        board_note_doubt(lane->board);
    inquiry.repeats = company != COMPANY_COUNT;
    inquiry.needs_earlier_runs = company == COMPANY_SERIES;
    inquiry.lines_before = case_source_lines(inquiry_case(&inquiry));
    inquiry.is_reduced = company < COMPANY_BATCH && shrink_fault(&inquiry);
    tester_close(&lane->tester);
    if (inquiry.has_turn)
        board_end_turn(lane->board);

    const char *excuse = inquiry.repeats ? NULL : blame_find_excuse(&inquiry);
    if (!inquiry.repeats && !excuse && repeats_in_place)
        inquiry.repeats = inquiry.needs_earlier_runs = true;
    inquiry_report(&inquiry, excuse);
    result_clear(&inquiry.fault);
    result_clear(&inquiry.obstacle);
    if (inquiry.test)
        case_free(inquiry.test);
    program_free(inquiry.program);
}
