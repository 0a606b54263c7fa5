#include "kernels/fuzzing/confirm.h"

#include <stdlib.h>

#include "common/model/protocol.h"
#include "fuzz/program_case.h"
#include "kernels/fuzzing/blame.h"

enum { ROUNDS = 4, MAX_MISSES_IN_A_COMPANY = 2, MAX_MISSED_OPENINGS = 3 };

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

void confirm_note_miss(Inquiry *inquiry, Result obstacle) {
    const Tester *tester = &inquiry->lane->tester;
    bool is_in_opening = text_equal(obstacle.phase, PHASE_OPEN);
    inquiry->missed_tries++;
    inquiry->missed_openings += is_in_opening || obstacle.outcome == OUTCOME_BUSY;
    inquiry->stray_timeouts +=
        obstacle.outcome == OUTCOME_TIMEOUT && !is_in_opening && !text_equal(obstacle.phase, PHASE_BUILD);
    inquiry->device_was_lost |=
        tester->is_stuck || (is_in_opening && outcome_is_fault(obstacle.outcome) && !tester->was_killed);
    result_clear(&inquiry->obstacle);
    inquiry->obstacle = obstacle;
}

/* Whether the litter goes wrong without the kernel. It has no answer to get wrong, and gets no second chance
 * to hang. */
static bool is_of_litter(Inquiry *inquiry, const Result *fault, const Program *program) {
    Lane *lane = inquiry->lane;
    if (!program->litter.items || fault->outcome == OUTCOME_FAIL || fault->outcome == OUTCOME_TIMEOUT)
        return false;
    if (!confirm_may_launch(lane))
        return true;
    Text source = {0};
    litter_render(&source, program->litter, "");
    Case *test = program_empty_case(program, source.bytes);
    litter_add_launch(test, program->litter, "");
    Result result = tester_run(&lane->tester, test, lane->mission->limit_ns);
    confirm_note_hang(inquiry, &result, true);
    bool runs = result.outcome == OUTCOME_PASS;
    result_clear(&result);
    case_free(test);
    free(source.bytes);
    return !runs;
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
    bool fails = blame_is_kernels(inquiry, &result, program) && !is_of_litter(inquiry, &result, program);
    confirm_note_hang(inquiry, &result, fails || inquiry->repeats);
    inquiry->tries += fails || result.outcome == OUTCOME_PASS;
    Case *spare = fails ? inquiry->test : test;
    if (spare)
        case_free(spare);
    if (fails) {
        inquiry->failures++;
        result_clear(&inquiry->fault);
        inquiry->fault = result;
        inquiry->test = test;
        inquiry->was_killed = was_killed;
    } else if (result.outcome == OUTCOME_PASS) {
        result_clear(&result);
    } else {
        confirm_note_miss(inquiry, result);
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
    /* The lane whose kernel may have hung the GPU is finding that out. */
    if (inquiry->stray_timeouts && !inquiry->has_turn)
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
            /* A driver may never be able to run the litter. */
            inquiry->was_cut_short |=
                inquiry->missed_openings >= MAX_MISSED_OPENINGS ||
                (misses[company] >= MAX_MISSES_IN_A_COMPANY && company != COMPANY_LITTER);
        }
    return COMPANY_COUNT;
}
