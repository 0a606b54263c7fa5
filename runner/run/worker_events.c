/* Handles a worker's events during a run. An event out of order gets the worker killed as garbled. */
#include <string.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "runner/run/internal.h"

/* The time that a finished worker has to exit. */
#define EXIT_LIMIT_NS (10 * NS_PER_SECOND)
enum { MAX_INPUTS = 256 };

static bool names_current_check(const Runner *runner, const json_t *event) {
    return text_equal(json_get_text(event, "check"), attribution_current_check(runner));
}

static bool read_result(const Runner *runner, const json_t *event, Result *result) {
    if (!names_current_check(runner, event) || !result_from_json(event, result))
        return false;
    /* A worker must not set a result's id or claim a known defect. */
    if (!result->id && !result->known_id)
        return true;
    result_clear(result);
    return false;
}

static bool take_opened(Runner *runner, const json_t *event) {
    Device *device = &runner->run->device, opened;
    if (!device_from_json(event, &opened))
        return false;
    /* The driver may have been upgraded since discovery. */
    memcpy(device->driver_version, opened.driver_version, sizeof device->driver_version);
    device->limits = opened.limits;
    runner->state.opened = true;
    runner->state.phase = PHASE_PREPARE;
    runner->state.since_ns = clock_monotonic_ns();
    runner->open_failures = 0;
    worker_set_deadline(runner->worker, runner->timeout_ns);
    return true;
}

static void expect_exit(Runner *runner) {
    runner->state.exiting = true;
    worker_set_deadline(runner->worker, EXIT_LIMIT_NS);
}

static bool take_idle_checked(Runner *runner, const json_t *event) {
    (void)event;
    worker_set_deadline(runner->worker, runner->timeout_ns);
    return true;
}

static bool take_card(Runner *runner, const json_t *event) {
    run_details_update_card(&runner->run->details, event);
    return true;
}

static bool take_busy(Runner *runner, const json_t *event) {
    const char *reason = json_get_text(event, "reason");
    if (!reason)
        return false;
    attribution_interrupt(runner, reason);
    if (!runner->state.exiting)
        expect_exit(runner);
    return true;
}

static bool take_not_opened(Runner *runner, const json_t *event) {
    Result failure;
    if (!read_result(runner, event, &failure))
        return false;
    attribution_record_open_failure(runner, failure);
    expect_exit(runner);
    return true;
}

static bool take_phase(Runner *runner, const json_t *event) {
    static const char *const phases[] = {PHASE_BUILD, PHASE_PREPARE, PHASE_LAUNCH, PHASE_READ};
    const char *variant = json_get_text(event, "variant");
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        if (text_equal(json_get_text(event, "phase"), phases[i]) && names_current_check(runner, event)) {
            runner->state.phase = phases[i];
            text_copy_line(runner->state.variant, sizeof runner->state.variant, variant ? variant : "");
            return true;
        }
    return false;
}

static bool take_plan(Runner *runner, const json_t *event) {
    return json_object_update_missing(runner->plans, json_object_get(event, "checks")) == 0;
}

static bool take_shared_work(Runner *runner, const json_t *event) {
    runner->state.shared_work += json_get_integer(event, "change", 0) > 0 ? 1 : -1;
    return runner->state.shared_work >= 0;
}

static bool take_input_log(Runner *runner, const json_t *event) {
    json_decref(runner->input_log);
    runner->input_log = json_deep_copy(event);
    return json_object_set_new(runner->input_log, "inputs_taken", json_array()) == 0;
}

static bool take_input(Runner *runner, const json_t *event) {
    json_t *inputs = json_object_get(runner->input_log, "inputs_taken");
    return json_array_size(inputs) < MAX_INPUTS &&
           json_array_append(inputs, json_object_get(event, "bytes")) == 0;
}

static bool take_pending(Runner *runner, const json_t *event) {
    const json_t *faults = json_object_get(event, "pending");
    if (runner->run->profile != PROFILE_FUZZ || json_array_size(faults) > MAX_VARIANTS)
        return false;
    variant_results_clear(&runner->pending);
    for (size_t i = 0; i < json_array_size(faults); i++) {
        Result fault;
        if (!read_result(runner, json_array_get(faults, i), &fault))
            return false;
        variant_results_add(&runner->pending, fault);
    }
    return true;
}

static bool take_variant(Runner *runner, const json_t *event) {
    Result variant;
    if (runner->variants[runner->current].count >= MAX_VARIANTS || !read_result(runner, event, &variant))
        return false;
    attribution_attach_input_log(runner, &variant);
    attribution_record(runner, runner->current, variant);
    runner->variants_done++;
    runner->state.since_ns = clock_monotonic_ns();
    return !json_object_get(event, "pending") || take_pending(runner, event);
}

static bool take_context_lost(Runner *runner, const json_t *event) {
    (void)event;
    if (!runner->variants_done)
        return false;
    attribution_move_past_fault(runner);
    expect_exit(runner);
    return true;
}

static bool take_round(Runner *runner, const json_t *event) {
    (void)event;
    worker_set_deadline(runner->worker, runner->timeout_ns);
    return profile_has_duration(runner->run->profile) || json_get_flag(runner->request_json, "repeats");
}

static bool take_rest(Runner *runner, const json_t *event) {
    int64_t ns = json_get_integer(event, "ns", -1);
    if (!runner->run->details.slice || ns < 0 || ns > INT64_MAX / 4)
        return false;
    worker_set_deadline(runner->worker, runner->timeout_ns + ns);
    return true;
}

static bool take_check_done(Runner *runner, const json_t *event) {
    if (!names_current_check(runner, event) || !runner->variants[runner->current].count)
        return false;
    attribution_next_check(runner);
    if (runner->current == runner->checks.count)
        expect_exit(runner);
    else
        worker_set_deadline(runner->worker, runner->timeout_ns);
    return true;
}

bool worker_events_take(const char *name, const json_t *event, void *context) {
    static const struct {
        const char *name;
        bool after_opening;
        bool (*take)(Runner *runner, const json_t *event);
    } events[] = {
        {"opened", false, take_opened},
        {"not_opened", false, take_not_opened},
        {"plan", true, take_plan},
        {"phase", true, take_phase},
        {"shared_work", true, take_shared_work},
        {"variant", true, take_variant},
        {"check_done", true, take_check_done},
        {"round", true, take_round},
        {"rest", true, take_rest},
        {"context_lost", true, take_context_lost},
        {"idle_checked", false, take_idle_checked},
        {"input_log", true, take_input_log},
        {"input", true, take_input},
        {"pending", true, take_pending},
    };
    Runner *runner = context;
    /* These two may come at any time, even after the last check. */
    if (text_equal(name, "card"))
        return take_card(runner, event);
    if (text_equal(name, "busy"))
        return take_busy(runner, event);
    if (runner->state.exiting)
        return true;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (text_equal(name, events[i].name))
            return events[i].after_opening == runner->state.opened && events[i].take(runner, event);
    return false;
}
