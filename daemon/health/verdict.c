#include "daemon/health/verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/duration.h"

enum { STALE_AFTER_INTERVALS = 3, STALE_FLOOR_SECONDS = 10, MOST_EXCUSED_SECONDS = 7 * 24 * 3600 };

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
    verdict.summary_length = (int)strlen(verdict.reason);
    free(reason);
    return verdict;
}

/* Adds a detail or advice, which the summary leaves out. */
PRINTF_LIKE(2, 3) static Verdict with(Verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *more = xvasprintf(format, arguments), *reason = xasprintf("%s; %s", verdict.reason, more);
    va_end(arguments);
    text_copy_line(verdict.reason, sizeof verdict.reason, reason);
    free(reason);
    free(more);
    return verdict;
}

json_t *verdict_to_json(const Verdict *verdict) {
    return json_pack("{ss so}", "state", verdict_state_name(verdict->state), "reason",
                     json_text(verdict->reason));
}

static Verdict missing(const Rig *rig, const KnownDevice *known) {
    const Device *device = &known->device;
    const char *unlisted = NULL;
    for (size_t i = 0; i < rig->unlisted_count; i++)
        if (text_equal(rig->unlisted[i].device.pci, device->pci))
            unlisted = rig->unlisted[i].cause;
    return with(verdict_new(STATE_MISSING, "no driver lists it"),
                "last seen %s%s%s; %s%s; if it is gone for good, run 'gpuvet forget %s'",
                clock_format(known->last_seen).text, *device->pci ? " at PCI " : "", device->pci,
                unlisted ? "a card is in that slot: " : "",
                unlisted ? unlisted : "check the card and its driver", device->id);
}

static Verdict failing(const Rig *rig, const RigDevice *device) {
    const Incident *worst = incident_list_worst(rig->incidents, device->identity.device.id);
    const IncidentFacts *facts = incident_facts(worst);
    size_t others = rig_incident_count(rig, device) - 1;
    Text words = {0};
    Cause cause;
    text_printf(&words, "%s in %s: %s", outcome_name(facts->outcome), facts->check, facts->message);
    if (incident_cause(worst, &cause))
        text_printf(&words, "; %s", cause.reason);
    if (incident_state(worst) == INCIDENT_RECURRING)
        text_add(&words, "; such faults keep coming back");
    text_printf(&words, " (incident %" PRId64, facts->id);
    if (others)
        text_printf(&words, ", and %zu more", others);
    Verdict verdict = verdict_new(STATE_FAILING, "%s)", words.bytes);
    free(words.bytes);
    if (device->presence == PRESENCE_ABSENT)
        return verdict_new(STATE_FAILING, "%.600s; now %s", verdict.reason,
                           missing(rig, &device->identity).reason);
    return verdict;
}

/* If a run takes longer than the interval, its own length counts as the interval. */
static int64_t stale_age(const DeviceRecord *record, int64_t interval_ns) {
    int64_t grace = STALE_AFTER_INTERVALS * MAX(interval_ns, record->tested_wall_ns) / NS_PER_SECOND;
    return interval_ns / NS_PER_SECOND + MAX(grace, STALE_FLOOR_SECONDS);
}

static bool is_stale(const DeviceRecord *record, int64_t limit, int64_t now) {
    int64_t age = now - record->tested_at;
    /* A date far ahead means that the clock was set back, so the run's age is unknown. */
    return record->tested_at &&
           (age - MIN(device_record_excused_seconds(record, now), MOST_EXCUSED_SECONDS) > limit ||
            -age > limit);
}

static Verdict stale(const DeviceRecord *record, int64_t limit, int64_t now) {
    Verdict verdict =
        verdict_new(STATE_STALE, "last tested %s, which is not within %s of now",
                    clock_format(record->tested_at).text, duration_format(limit * NS_PER_SECOND).text);
    return device_record_excused_seconds(record, now) > MOST_EXCUSED_SECONDS
               ? with(verdict, "it has been busy or paused for over seven days")
               : verdict;
}

Verdict verdict_of_device(const Rig *rig, const RigDevice *device, int64_t now) {
    const DeviceRecord *record = &device->record;
    const char *id = device->identity.device.id;
    int64_t limit = stale_age(record, rig->config->timing.interval_ns);
    if (rig_incident_count(rig, device))
        return failing(rig, device);
    if (device->presence == PRESENCE_ABSENT)
        return missing(rig, &device->identity);
    if (is_stale(record, limit, now))
        return stale(record, limit, now);
    if (record->stuck_worker)
        return with(verdict_new(STATE_UNTESTED, "its worker (pid %" PRId64 ") is stuck in the driver",
                                record->stuck_worker),
                    "reset the GPU or reboot");
    if (device_record_find_quarantine(record, QUARANTINE_OPEN))
        return with(verdict_new(STATE_UNTESTED,
                                "it gets no runs, since the machine went down while it was being opened"),
                    "to try again, run 'gpuvet trigger --devices %s'", id);
    if (record->tested_nothing)
        return verdict_new(STATE_UNTESTED, "%s", record->summary);
    if (!record->tested_at)
        return verdict_new(STATE_UNTESTED, "no run has finished yet%s%s", *record->busy ? ": " : "",
                           record->busy);
    if (record->had_fault)
        return verdict_new(STATE_UNTESTED,
                           "its incidents are closed, but no run has passed since its last fault");
    char *slowness = baselines_slowness(&record->baselines);
    Verdict verdict = slowness ? with(verdict_new(STATE_SLOW, "%s", slowness),
                                      "if that is as it should be, run 'gpuvet accept --devices %s'", id)
                               : verdict_new(STATE_OK, "%s", record->summary);
    free(slowness);
    return verdict;
}
