#include "kernels/fuzzing/shrink.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/model/protocol.h"
#include "fuzz/program_case.h"
#include "kernels/fuzzing/confirm.h"

#define REDUCTION_LIMIT_NS (5 * 60 * NS_PER_SECOND)
/* While a hang is reduced each step waits this long, if the limit is not shorter. */
#define HANG_LIMIT_NS (1500 * NS_PER_MS)
enum { SHORT_ENOUGH_LINES = 12 };

typedef struct {
    Inquiry *inquiry;
    int64_t end_ns, limit_ns; /* of the whole; for one build or launch */
    Program **steps;          /* each smaller than the one before */
    size_t step_count;
    bool is_wary; /* a step counts only if it fails in a new process too */
} Shrinking;

/* Takes the result. */
static bool has_the_fault(Inquiry *inquiry, Result result) {
    inquiry->lane->board->reducing++;
    /* A candidate may hang where the kernel itself only went wrong. */
    confirm_note_hang(inquiry, &result, true);
    bool is_same = result.outcome == inquiry->fault.outcome &&
                   (result.outcome == OUTCOME_FAIL || text_equal(result.signature, inquiry->fault.signature));
    result_clear(&result);
    return is_same;
}

static bool has_time(const Shrinking *shrinking) {
    return lane_has_time(shrinking->inquiry->lane) && clock_monotonic_ns() < shrinking->end_ns;
}

static bool has_it_afresh(const Shrinking *shrinking, const Program *program) {
    Tester *tester = &shrinking->inquiry->lane->tester;
    if (!has_time(shrinking))
        return false;
    Case *test = program_case_alone(program);
    tester_close(tester);
    tester->abandon_ns = shrinking->inquiry->lane->end_ns;
    bool has_it = has_the_fault(shrinking->inquiry, tester_run(tester, test, shrinking->limit_ns));
    case_free(test);
    return has_it;
}

static int find_faulty(Program *const *candidates, size_t count, void *context) {
    Shrinking *shrinking = context;
    Lane *lane = shrinking->inquiry->lane;
    Batch batch = {0};
    int found = TRIAL_NONE_FAILS;
    /* After a build of several has failed, they are built one by one. */
    for (size_t i = 0, first = 0, at_once = count; i < count && found == TRIAL_NONE_FAILS;) {
        if (!lane_has_time(lane) || clock_monotonic_ns() > shrinking->end_ns) {
            found = TRIAL_OUT_OF_TIME;
            break;
        }
        if (i >= first + batch.count) {
            batch_clear(&batch);
            batch = batch_new(candidates + i, MIN(at_once, count - i));
            first = i;
        }
        lane->tester.abandon_ns = lane->end_ns;
        Result result = batch_run(&batch, i - first, &lane->tester, shrinking->limit_ns);
        if (batch.count > 1 && text_equal(result.phase, PHASE_BUILD)) {
            result_clear(&result);
            batch_clear(&batch);
            at_once = 1;
        } else if (has_the_fault(shrinking->inquiry, result) &&
                   (!shrinking->is_wary || has_it_afresh(shrinking, candidates[i]))) {
            found = (int)i;
            *APPEND(shrinking->steps, shrinking->step_count) = program_copy(candidates[i]);
        } else {
            i++;
        }
    }
    batch_clear(&batch);
    return found == TRIAL_NONE_FAILS && !has_time(shrinking) ? TRIAL_OUT_OF_TIME : found;
}

static void keep_steps(Shrinking *shrinking, size_t count) {
    while (shrinking->step_count > count)
        program_free(shrinking->steps[--shrinking->step_count]);
}

/* Goes on from the last step. False if time ran out. */
static bool add_steps(Shrinking *shrinking) {
    const Inquiry *inquiry = shrinking->inquiry;
    size_t taken = shrinking->step_count;
    const json_t *mismatch = json_array_get(json_object_get(inquiry->fault.evidence, "mismatches"), 0);
    Program *program = program_copy(taken ? shrinking->steps[taken - 1] : inquiry->program);
    Reduction reduction = {.find_faulty = find_faulty,
                           .context = shrinking,
                           .wrong_output =
                               taken ? 0 : program_find_output(program, json_get_text(mismatch, "buffer")),
                           .keeps_fuel = inquiry->lane->mission->device->type != DEVICE_CPU};
    bool is_finished = reduce(&program, &reduction);
    program_free(program);
    return is_finished;
}

/* By bisection, to a step that fails in a new process where the next does not. */
static void step_back(Shrinking *shrinking) {
    size_t sound = 0;
    for (size_t astray = shrinking->step_count; sound + 1 < astray;) {
        size_t middle = (sound + astray) / 2;
        if (has_it_afresh(shrinking, shrinking->steps[middle - 1]))
            sound = middle;
        else
            astray = middle;
    }
    keep_steps(shrinking, sound);
}

/* A try without a verdict, as after a stray timeout, is no sign that the kernel needs other company. */
static bool fails_in(Inquiry *inquiry, Program *program, Company company) {
    unsigned missed_tries = inquiry->missed_tries;
    if (confirm_afresh(inquiry, program, company))
        return true;
    bool was_stray = inquiry->missed_tries > missed_tries && !text_equal(inquiry->obstacle.phase, PHASE_OPEN);
    return was_stray && confirm_may_launch(inquiry->lane) && confirm_afresh(inquiry, program, company);
}

static bool adopt_last_step(Shrinking *shrinking) {
    Inquiry *inquiry = shrinking->inquiry;
    Program *last = shrinking->step_count ? shrinking->steps[shrinking->step_count - 1] : NULL;
    bool fails = false;
    Company most = inquiry->program->litter.items ? COMPANY_LITTER : COMPANY_TWIN;
    for (Company company = 0; last && !fails && company <= most && confirm_may_launch(inquiry->lane);
         company++)
        fails = fails_in(inquiry, last, company);
    if (!fails)
        return false;
    program_free(inquiry->program);
    inquiry->program = last;
    shrinking->step_count--;
    return true;
}

bool shrink_fault(Inquiry *inquiry) {
    if (inquiry->ends_run)
        return false;
    inquiry_report_pending(inquiry);
    int64_t patience_ns = inquiry->fault.outcome == OUTCOME_TIMEOUT ? HANG_LIMIT_NS : 3 * HANG_LIMIT_NS;
    Shrinking shrinking = {.inquiry = inquiry,
                           .end_ns = clock_monotonic_ns() + REDUCTION_LIMIT_NS,
                           .limit_ns = MIN(inquiry->lane->mission->limit_ns, patience_ns)};
    bool is_finished = add_steps(&shrinking), has_shrunk = adopt_last_step(&shrinking);
    /* A miscompiled kernel may read what others left behind, and then fails only in their company. A new
     * process for every step is slow, so it is kept for the reductions that have gone astray in that way. */
    if (!has_shrunk && shrinking.step_count) {
        step_back(&shrinking);
        shrinking.is_wary = true;
        is_finished = add_steps(&shrinking);
        has_shrunk = adopt_last_step(&shrinking);
    }
    keep_steps(&shrinking, 0);
    free(shrinking.steps);
    return has_shrunk && (is_finished || case_source_lines(inquiry->test) < SHORT_ENOUGH_LINES);
}
