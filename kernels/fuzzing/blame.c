#include "kernels/fuzzing/blame.h"

#include "common/model/protocol.h"

static bool is_in_build(const Result *result) {
    return text_equal(result->phase, PHASE_BUILD);
}

static bool is_past_opening(const Result *result) {
    return outcome_is_fault(result->outcome) && !text_equal(result->phase, PHASE_OPEN);
}

bool blame_is_on_gpu(const Inquiry *inquiry, const Result *result) {
    return inquiry->lane->mission->device->type != DEVICE_CPU && is_past_opening(result) &&
           !is_in_build(result);
}

/* Another lane notices that a hang has struck it only when its own limit is up. */
static bool was_near_a_hang(const Inquiry *inquiry) {
    int64_t hung_ns = inquiry->lane->board->hung_ns;
    return hung_ns && hung_ns + 2 * GPU_LAUNCH_LIMIT_NS > inquiry->began_ns;
}

/* One timeout may be another lane's doing, or a busy host's, and then does not turn a fault into a hang. */
static bool is_stray_timeout(const Inquiry *inquiry, const Result *result) {
    if (inquiry->fault.outcome == OUTCOME_TIMEOUT)
        return false;
    if (inquiry->repeats)
        return true;
    bool may_be_anothers = was_near_a_hang(inquiry) || inquiry->lane->board->turns_wanted > inquiry->has_turn;
    return !inquiry->stray_timeouts && (may_be_anothers || !blame_is_on_gpu(inquiry, result));
}

bool blame_is_kernels(const Inquiry *inquiry, const Result *result, const Program *program) {
    if (!is_past_opening(result) || (result->outcome == OUTCOME_TIMEOUT && is_stray_timeout(inquiry, result)))
        return false;
    /* What goes wrong on the host says nothing of a fault at a launch. */
    if (is_in_build(result))
        return is_in_build(&inquiry->fault) && !program->litter.items;
    return !inquiry->lane->tester.was_killed || inquiry->was_killed;
}

const char *blame_find_excuse(const Inquiry *inquiry) {
    const Result *fault = &inquiry->fault;
    if (is_in_build(fault))
        return "a build takes place on the host";
    if (inquiry->was_killed)
        return "the host may have run out of memory";
    if (fault->outcome == OUTCOME_TIMEOUT && !blame_is_on_gpu(inquiry, fault))
        return "the host may have been busy";
    if (blame_is_on_gpu(inquiry, fault))
        board_await_turns(inquiry->lane->board);
    if (was_near_a_hang(inquiry))
        return "another kernel has hung the GPU";
    if (inquiry->device_was_lost || (inquiry->tries && !inquiry->was_cut_short))
        return NULL;
    return inquiry->obstacle.outcome == OUTCOME_BUSY ? "another job has the device"
                                                     : "its tries were cut short";
}
