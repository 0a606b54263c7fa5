/* The one process of a lane that loads a driver. It builds and runs what it is sent, with the harness. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/case/case_json.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "common/util/log.h"
#include "kernels/fuzzing/tester.h"
#include "kernels/harness/capture.h"
#include "kernels/harness/events.h"
#include "kernels/harness/execute.h"

static Unit *build(const Session *session, const json_t *order, Result *result) {
    Unit *unit =
        unit_new(xstrdup(json_get_text_or_empty(order, "source")), json_get_text_or_empty(order, "options"));
    /* A generated program needs no prelude. */
    free(unit->standalone);
    unit->standalone = xstrdup(unit->text);
    program_build(session, &unit, 1);
    result->outcome = OUTCOME_PASS;
    if (unit->refusal.call) {
        refusal_judge(&unit->refusal, PHASE_BUILD, result);
        json_object_set_new(result->evidence, "build_log", json_text(unit->log));
    }
    return unit;
}

/* The group was chosen before the kernel was built, and a large kernel may allow only a smaller one. */
static bool allows_groups(const Session *session, const Unit *unit, const Case *test) {
    for (size_t i = 0; i < test->step_count; i++) {
        const Step *step = test->steps[i];
        cl_kernel kernel = step->kind == STEP_LAUNCH ? unit_kernel(unit, step->kernel, &(Refusal){0}) : NULL;
        size_t limit = SIZE_MAX;
        if (kernel)
            clGetKernelWorkGroupInfo(kernel, session->handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                     NULL);
        uint64_t items = 1;
        for (unsigned dimension = 0; dimension < step->range.dimensions; dimension++)
            items *= step->range.local[dimension];
        if (items > limit)
            return false;
    }
    return true;
}

static void run(const Session *session, const Unit *unit, const json_t *order, Result *result) {
    Problem problem = {"nothing is built"};
    Case *test = unit ? case_from_json(json_object_get(order, "case"), &problem) : NULL;
    if (!test) {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "%s", problem.text);
        return;
    }
    if (allows_groups(session, unit, test)) {
        execute_case(session, unit, test, result);
        /* What is left of a crash or a hang often writes nothing. */
        if (result->outcome == OUTCOME_SKIP && !test->comparison_count)
            result_set(result, OUTCOME_PASS, NULL, NULL, "the kernel ran to its end");
    } else {
        result_set(result, OUTCOME_SKIP, NULL, NULL, "the kernel does not allow so large a group");
    }
    case_free(test);
}

static void answer(Result *result) {
    events_send("result", result_to_json(result));
    result_clear(result);
    *result = result_new(FUZZ_CHECK, NULL);
}

void tester_serve(Channel *channel, const Device *device, const char *scratch) {
    /* The harness names its phases to the parent. The runner's pipe stays open: by its end the runner knows
     * that no process is left on the device. */
    fcntl(PROTOCOL_FD, F_DUPFD_CLOEXEC, PROTOCOL_FD + 1);
    if (dup3(channel->socket, PROTOCOL_FD, O_CLOEXEC) < 0 || !capture_open())
        _exit(EXIT_FAILURE);
    Session session;
    Result result = result_new(FUZZ_CHECK, NULL);
    bool is_open = session_open(&session, device_strongest_key(device), &result);
    if (is_open)
        events_send("opened", device_to_json(&session.device));
    /* PoCL drops a file in the working folder whenever its compiler gives up. Only now, since a relative path
     * may have led to the driver. */
    if (chdir(scratch) < 0)
        log_error("cannot enter %s: %s", scratch, strerror(errno));
    answer(&result);
    Unit *unit = NULL;
    for (json_t *order; is_open && (order = channel_receive(channel, -1)); json_decref(order)) {
        if (text_equal(json_get_text(order, "event"), "run")) {
            run(&session, unit, order, &result);
        } else {
            if (unit)
                unit_free(unit);
            unit = build(&session, order, &result);
        }
        answer(&result);
    }
    _exit(EXIT_SUCCESS);
}
