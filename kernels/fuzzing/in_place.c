#include "kernels/fuzzing/in_place.h"

#include <sys/param.h>

#include "kernels/fuzzing/blame.h"
#include "kernels/fuzzing/confirm.h"

enum { MIN_TRIES = 4, MAX_TRIES = 64, RIGHT_FOR_A_TRY = 8 };

/* A miscompiled kernel that reads an unset register is wrong only now and then, and needs many tries. A card
 * that strikes any kernel leaves short gaps between its faults, and so earns too few to strike twice more. */
static unsigned tries_earned_by(uint64_t right) {
    return (unsigned)MIN(MAX(right / RIGHT_FOR_A_TRY, MIN_TRIES), MAX_TRIES);
}

static unsigned count_tries(const Lane *lane) {
    uint64_t right_at_doubt = lane->board->right_at_doubt;
    uint64_t right = lane->board->right - right_at_doubt;
    /* In a process's first program it has no more history than a try in a new process gives it. */
    return right / RIGHT_FOR_A_TRY < REPEATS_NEEDED && lane->tester.builds < 2 ? 0 : tries_earned_by(right);
}

bool in_place_has_earned(const Inquiry *inquiry, uint64_t right) {
    return inquiry->tries_in_place <= tries_earned_by(right);
}

bool in_place_repeats(Inquiry *inquiry) {
    Lane *lane = inquiry->lane;
    unsigned tries = count_tries(lane);
    if (inquiry->fault.outcome != OUTCOME_FAIL || !tries)
        return false;
    lane->tester.abandon_ns = INT64_MAX;
    /* A bit may have flipped in the program's code on the card. */
    tester_forget_program(&lane->tester);
    while (inquiry->tries_in_place < tries && inquiry->failures_in_place < REPEATS_NEEDED &&
           confirm_may_launch(lane)) {
        Result result = tester_run(&lane->tester, inquiry_case(inquiry), lane->mission->limit_ns);
        bool fails = blame_is_kernels(inquiry, &result, inquiry->program);
        if (!fails && result.outcome != OUTCOME_PASS) {
            confirm_note_hang(inquiry, &result, false);
            confirm_note_miss(inquiry, result);
            inquiry->was_cut_short = true;
            return false;
        }
        inquiry->tries_in_place++;
        inquiry->failures_in_place += fails;
        /* Anything worse than a wrong answer has ended the process, so at the first try it does for two. */
        if (fails && result.outcome != OUTCOME_FAIL) {
            result_clear(&inquiry->fault);
            inquiry->fault = result;
            return inquiry->failures_in_place == MIN(inquiry->tries_in_place, REPEATS_NEEDED);
        }
        result_clear(&result);
    }
    return inquiry->failures_in_place == REPEATS_NEEDED;
}
