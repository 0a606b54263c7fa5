#include "daemon/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/duration.h"

/* The floor keeps a run that outlasts three short intervals from making its device stale. */
enum { STALE_AFTER_INTERVALS = 3, STALE_FLOOR_SECONDS = 5 * 60 };

const char *verdict_state_name(State state) {
    static const char *const names[] = {"failing", "missing", "stale", "untested", "slow", "ok"};
    return names[state];
}

bool verdict_is_healthy(State state) {
    return state >= STATE_SLOW;
}

Verdict verdict_new(State state, const char *format, ...) {
    Verdict verdict = {.state = state};
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvasprintf(format, arguments);
    va_end(arguments);
    text_copy_line(verdict.reason, sizeof verdict.reason, reason);
    free(reason);
    return verdict;
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static Verdict missing(const Sighting *sighting) {
    const Device *device = &sighting->device;
    return verdict_new(STATE_MISSING,
                       "no driver lists it; last seen %s%s%s; check the card and its driver, or add !%s to "
                       "the devices setting if it is gone for good",
                       clock_format(sighting->last_seen).text, *device->pci ? " at PCI " : "", device->pci,
                       device->id);
}

static Verdict failing(const Run *run, const Result *worst) {
    int64_t others = -1;
    for (size_t i = 0; i < run->result_count; i++)
        others += result_is_new_fault(&run->results[i]);
    /* A build log can be long, and must leave room for the rest. */
    char message[320];
    text_copy_line(message, sizeof message, worst->message ? worst->message : "");
    Verdict verdict =
        verdict_new(STATE_FAILING, "%s in %s: %s", outcome_name(worst->outcome), worst->check, message);
    return others ? verdict_new(STATE_FAILING, "%s (and %" PRId64 " more fault%s)", verdict.reason, others,
                                plural(others))
                  : verdict;
}

static Verdict tested_nothing(const Run *run) {
    const char *example = run->result_count ? run->results[0].message : NULL;
    return verdict_new(STATE_UNTESTED, "the last run tested nothing%s%s", example ? ": " : "",
                       example ? example : "");
}

static Verdict passing(const Run *run) {
    int64_t passed = run->counts.outcomes[OUTCOME_PASS], skipped = run->counts.outcomes[OUTCOME_SKIP];
    Text reason = {0};
    text_printf(&reason, "%" PRId64 " check%s passed", passed, plural(passed));
    if (skipped)
        text_printf(&reason, ", %" PRId64 " skipped", skipped);
    if (run->counts.outcomes[OUTCOME_BUSY])
        text_printf(&reason, ", %" PRId64 " busy", run->counts.outcomes[OUTCOME_BUSY]);
    if (run->counts.known)
        text_printf(&reason, ", %" PRId64 " known defect%s", run->counts.known, plural(run->counts.known));
    Verdict verdict = verdict_new(STATE_OK, "%s", reason.bytes);
    free(reason.bytes);
    return verdict;
}

Verdict verdict_of_device(const DeviceHistory *history, Presence presence, int64_t interval_ns, int64_t now) {
    const Run *run = history->last_run;
    const Result *fault = run ? run_worst_fault(run) : NULL;
    if (fault && presence == PRESENCE_ABSENT)
        return verdict_new(STATE_FAILING, "%s; now %s", failing(run, fault).reason,
                           missing(&history->sighting).reason);
    if (fault)
        return failing(run, fault);
    if (presence == PRESENCE_ABSENT)
        return missing(&history->sighting);

    int64_t limit = STALE_AFTER_INTERVALS * interval_ns / NS_PER_SECOND;
    if (limit < STALE_FLOOR_SECONDS)
        limit = STALE_FLOOR_SECONDS;
    /* A date far ahead means that the clock was set back, and says nothing of the run's age. */
    if (history->last_tested && llabs(now - history->last_tested) > limit)
        return verdict_new(STATE_STALE, "last tested %s, which is not within %s of now",
                           clock_format(history->last_tested).text,
                           duration_format(limit * NS_PER_SECOND).text);
    if (!run)
        return verdict_new(STATE_UNTESTED, "no run has finished yet");
    return run_tested_anything(run) ? passing(run) : tested_nothing(run);
}
