#include "kernels/fuzzing/confirm.h"

#include <sys/param.h>

#include "common/protocol.h"
#include "fuzz/program_case.h"
#include "kernels/fuzzing/blame.h"

enum { ROUNDS = 4, REPEATS_NEEDED = 2, MAX_MISSES_IN_A_COMPANY = 2, MAX_MISSED_OPENINGS = 3 };
enum { MAX_TRIES_IN_PLACE = 64, RIGHT_FOR_A_TRY = 8 };

void confirm_note_hang(Inquiry *inquiry, const Result *result, bool is_known) {
    Board *board = inquiry->lane->board;
    if (result->outcome != OUTCOME_TIMEOUT || !blame_is_on_gpu(inquiry, result))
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
static unsigned count_tries_in_place(const Lane *lane) {
    uint64_t earned = board_right_since_doubt(lane->board) / RIGHT_FOR_A_TRY;
    if (earned >= REPEATS_NEEDED)
        return (unsigned)MIN(earned, MAX_TRIES_IN_PLACE);
    /* In a process's first program it has no more history than a try in a new process gives it. */
    return lane->tester.builds < 2 ? 0 : REPEATS_NEEDED;
}

bool confirm_in_place(Inquiry *inquiry) {
    Lane *lane = inquiry->lane;
    unsigned tries = count_tries_in_place(lane);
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
            result_clear(&inquiry->obstacle);
            inquiry->obstacle = result;
            inquiry->was_cut_short = true;
            return false;
        }
        inquiry->tries_in_place++;
        inquiry->failures_in_place += fails;
        /* Anything worse than a wrong answer has ended the process, so at the first try it must do for two.
         */
        if (fails && result.outcome != OUTCOME_FAIL) {
            result_clear(&inquiry->fault);
            inquiry->fault = result;
            return inquiry->failures_in_place == MIN(inquiry->tries_in_place, REPEATS_NEEDED);
        }
        result_clear(&result);
    }
    return inquiry->failures_in_place == REPEATS_NEEDED;
}

bool confirm_afresh(Inquiry *inquiry, Program *program, Company company) {
    Lane *lane = inquiry->lane;
    program->styles = (program->styles & ~(unsigned)STYLE_TWIN) | (company == COMPANY_TWIN ? STYLE_TWIN : 0);
    program->litter = company == COMPANY_LITTER ? litter_for(lane->mission->device) : (Litter){0};
    Case *test = make_case(inquiry, program, company);
    tester_close(&lane->tester);
    lane->tester.abandon_ns = INT64_MAX;
    Result result = test ? tester_run(&lane->tester, test, lane->mission->limit_ns) : run_series(inquiry);
    bool was_killed = lane->tester.was_killed;
    bool fails = blame_is_kernels(inquiry, &result, program);
    confirm_note_hang(inquiry, &result, fails || inquiry->repeats);
    bool was_made = fails || result.outcome == OUTCOME_PASS;
    inquiry->tries += was_made;
    inquiry->missed_tries += !was_made;
    inquiry->missed_openings += text_equal(result.phase, PHASE_OPEN) || result.outcome == OUTCOME_BUSY;
    inquiry->failures += fails;
    Result *kept = fails ? &inquiry->fault : was_made ? NULL : &inquiry->obstacle;
    result_clear(kept ? kept : &result);
    if (kept)
        *kept = result;
    Case *spare = fails ? inquiry->test : test;
    if (spare)
        case_free(spare);
    if (fails) {
        inquiry->test = test;
        inquiry->was_killed = was_killed;
    }
    return fails;
}

static bool may_matter(const Inquiry *inquiry, Company company) {
    return company == COMPANY_LITTER   ? !text_equal(inquiry->fault.phase, PHASE_BUILD)
           : company == COMPANY_BATCH  ? inquiry->suspect.batch->count > 1
           : company == COMPANY_SERIES ? inquiry->suspect.which > 0
                                       : true;
}

static bool may_go_on(const Inquiry *inquiry) {
    const Result *obstacle = &inquiry->obstacle;
    /* The lane whose kernel may have hung the GPU is finding that out. */
    if (obstacle->outcome == OUTCOME_TIMEOUT && blame_is_on_gpu(inquiry, obstacle) && !inquiry->has_turn)
        board_await_turns(inquiry->lane->board);
    return confirm_may_launch(inquiry->lane) && inquiry->missed_openings < MAX_MISSED_OPENINGS;
}

Company confirm_company(Inquiry *inquiry) {
    unsigned failures[COMPANY_COUNT] = {0}, misses[COMPANY_COUNT] = {0};
    for (unsigned round = 0; round < ROUNDS; round++)
        for (Company company = 0; company < COMPANY_COUNT; company++) {
            unsigned missed_before = inquiry->missed_tries;
            while (may_matter(inquiry, company) && misses[company] < MAX_MISSES_IN_A_COMPANY &&
                   may_go_on(inquiry) && confirm_afresh(inquiry, inquiry->program, company))
                /* A hang is too dear to wait for twice more. */
                if (++failures[company] == REPEATS_NEEDED || inquiry->fault.outcome == OUTCOME_TIMEOUT)
                    return company;
            misses[company] += inquiry->missed_tries - missed_before;
        }
    return COMPANY_COUNT;
}
