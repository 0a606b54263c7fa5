/* From a fault in a batch to a finding, or to the reason why it is none. */
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "kernels/fuzzing/blame.h"
#include "kernels/fuzzing/confirm.h"
#include "kernels/fuzzing/in_place.h"
#include "kernels/fuzzing/shrink.h"

void investigate(Lane *lane, Suspect suspect, Result fault) {
    Inquiry inquiry = {.lane = lane,
                       .suspect = suspect,
                       .program = program_copy(suspect.program),
                       .fault = fault,
                       .obstacle = result_new(FUZZ_CHECK, NULL),
                       .began_ns = clock_monotonic_ns(),
                       .was_killed = lane->tester.was_killed};
    uint64_t right_at_fault = lane->board->right;
    bool repeats_in_place = in_place_repeats(&inquiry);
    inquiry.has_turn = blame_is_on_gpu(&inquiry, &inquiry.fault) && inquiry.fault.outcome != OUTCOME_FAIL;
    confirm_note_hang(&inquiry, &inquiry.fault, false);
    if (inquiry.has_turn)
        board_take_turn(lane->board);
    Company company = confirm_company(&inquiry);
    inquiry.repeats = company != COMPANY_COUNT;
    inquiry.needs_earlier_runs = company == COMPANY_SERIES;
    inquiry.lines_before = case_source_lines(inquiry_case(&inquiry));
    inquiry.is_reduced = company < COMPANY_BATCH && shrink_fault(&inquiry);
    tester_close(&lane->tester);
    if (inquiry.has_turn)
        board_end_turn(lane->board);

    const char *excuse = inquiry.repeats ? NULL : blame_find_excuse(&inquiry);
    if (!inquiry.repeats && !excuse) {
        /* Other lanes may have had tries for the same right programs meanwhile. */
        uint64_t right = board_note_doubt(lane->board, right_at_fault);
        inquiry.repeats = inquiry.needs_earlier_runs =
            repeats_in_place && in_place_has_earned(&inquiry, right);
    }
    inquiry_report(&inquiry, excuse);
    result_clear(&inquiry.fault);
    result_clear(&inquiry.obstacle);
    if (inquiry.test)
        case_free(inquiry.test);
    program_free(inquiry.program);
}
