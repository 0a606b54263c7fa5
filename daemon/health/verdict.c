#include "daemon/health/verdict.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/util/clock.h"
#include "common/util/duration.h"
#include "daemon/health/slowness.h"

/* A driver's bug may well spoil every check of a small selection. */
enum { FEWEST_FAULTS_IF_UNUSABLE = 10 };
enum { STALE_AFTER_INTERVALS = 3, STALE_FLOOR_SECONDS = 10, MOST_EXCUSED_SECONDS = 7 * 24 * 3600 };

const char *verdict_state_name(State state) {
    static const char *const names[] = {"failing", "missing", "stale", "untested", "slow", "ok"};
    return names[state];
}

bool verdict_is_healthy(State state) {
    return state >= STATE_SLOW;
}

Verdict verdict_new(State state, const char *format, ...) {
    Verdict verdict = {state,
                       state == STATE_OK        ? SEVERITY_OK
                       : state <= STATE_MISSING ? SEVERITY_CRITICAL
                                                : SEVERITY_WARNING,
                       .next.action =
                           state == STATE_STALE || state == STATE_UNTESTED ? ACTION_WAIT : ACTION_NONE};
    va_list arguments;
    va_start(arguments, format);
    char *reason = xvasprintf(format, arguments);
    va_end(arguments);
    text_copy_line(verdict.reason, sizeof verdict.reason, reason);
    text_copy_line(verdict.summary, sizeof verdict.summary, reason);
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

static Verdict calling_for(Action action, const Device *device, Verdict verdict) {
    verdict.next = next_step(action, device, 0);
    return verdict;
}

static Verdict calling_for_run(const Rig *rig, const RigDevice *device, Verdict verdict) {
    const Hold *hold = rig_hold_on(rig, device);
    verdict.next = next_step(ACTION_WAIT, &device->identity.device, 0);
    if (hold) {
        next_step_advise(&verdict.next, "Wait for the hold '%s' to end, or lift it.", hold->name);
        next_step_command(&verdict.next, "gpuvet resume --hold %s", hold->name);
    } else {
        next_step_advise(&verdict.next, *device->record.busy ? "Wait for the card to be free and tested."
                                                             : "Wait for its next run, or start one.");
        next_step_command(&verdict.next, "gpuvet trigger --wait --devices %s", device->identity.device.id);
    }
    return verdict;
}

json_t *verdict_to_json(const Verdict *verdict) {
    json_t *json = json_pack("{ss so ss}", "state", verdict_state_name(verdict->state), "reason",
                             json_text(verdict->reason), "severity", severity_name(verdict->severity));
    json_object_update_new(json, next_step_to_json(&verdict->next));
    return json;
}

static Verdict missing(const Rig *rig, const KnownDevice *known) {
    const Device *device = &known->device;
    const UnlistedGpu *unlisted = NULL;
    for (size_t i = 0; i < rig->unlisted_count; i++)
        if (text_equal(rig->unlisted[i].device.pci, device->pci))
            unlisted = &rig->unlisted[i];
    /* A card that is still on the bus has most likely lost its driver, as after an upgrade. */
    bool is_gone = *device->pci && (!unlisted || unlisted->card_failed);
    return calling_for(is_gone ? ACTION_RESEAT : ACTION_REBOOT, device,
                       with(verdict_new(STATE_MISSING, "no driver lists it"),
                            "last seen %s%s%s; %s%s; if it is gone for good, run 'gpuvet forget %s'",
                            clock_format(known->last_seen).text, *device->pci ? " at PCI " : "", device->pci,
                            unlisted ? "a card is in that slot: " : "",
                            unlisted ? unlisted->cause : "check the card and its driver", device->id));
}

/* Whatever the cause, no job should get such a device. */
static const char *why_unusable(const RigDevice *device) {
    const DeviceRecord *record = &device->record;
    RunCounts total = latest_results_total(&record->latest);
    int64_t faults = -total.known;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        faults += outcome_is_fault(outcome) ? total.outcomes[outcome] : 0;
    if (device->presence == PRESENCE_ABSENT)
        return "now missing too";
    if (record->stuck_worker || record->hung_runs)
        return "it hangs";
    return faults >= FEWEST_FAULTS_IF_UNUSABLE && faults > total.outcomes[OUTCOME_PASS]
               ? "most checks go wrong"
               : NULL;
}

static char *describe_incident(const Rig *rig, const RigDevice *device, const Incident *incident) {
    const char *id = device->identity.device.id;
    const IncidentSummary *summary = incident_summary(incident);
    const SymptomFacts *worst = symptom_facts(incident_worst_symptom(incident, id));
    size_t symptoms = incident_open_symptom_count(incident, id), others = rig_incident_count(rig, device) - 1;
    Text words = {0};
    if (worst->reported_action)
        text_printf(&words, "%s: %s", worst->check, worst->message);
    else
        text_printf(&words, "%s in %s: %s", outcome_name(worst->outcome), worst->check, worst->message);
    if (summary->cause.is_settled)
        text_printf(&words, "; %s", summary->cause.reason);
    if (worst->state == SYMPTOM_RECURRING)
        text_add(&words, "; such faults keep coming back");
    text_printf(&words, " (incident %" PRId64, summary->id);
    if (symptoms > 1)
        text_printf(&words, ", with %zu symptoms", symptoms);
    if (others)
        text_printf(&words, ", and %zu more", others);
    text_add(&words, ")");
    return text_take(&words);
}

static Verdict failing(const Rig *rig, const RigDevice *device) {
    const Device *own = &device->identity.device;
    const Incident *incident = incident_list_worst(rig->incidents, own->id);
    const IncidentSummary *summary = incident_summary(incident);
    const SymptomFacts *worst = symptom_facts(incident_worst_symptom(incident, own->id));
    const char *unusable = why_unusable(device);
    char *words = describe_incident(rig, device, incident);
    Verdict verdict = verdict_new(STATE_FAILING, "%s", words);
    NextStep own_step = device->record.stuck_worker || device->record.hung_runs
                            ? next_step(ACTION_RESET, own, 0)
                            : (NextStep){0};
    if (device->presence == PRESENCE_ABSENT) {
        Verdict absence = missing(rig, &device->identity);
        verdict = verdict_new(STATE_FAILING, "%.600s; now %s", words, absence.reason);
        own_step = absence.next;
    }
    free(words);
    verdict.incident = incident;
    verdict.severity = unusable ? SEVERITY_CRITICAL : summary->severity;
    verdict.next = own_step.action > summary->next.action ? own_step : summary->next;
    const char *fault = summary->is_of_driver                    ? "driver fault"
                        : summary->severity != SEVERITY_CRITICAL ? "undiagnosed fault"
                        : worst->outcome == OUTCOME_FAIL         ? "wrong answer"
                                                                 : outcome_name(worst->outcome);
    if (unusable)
        text_copy_line(verdict.summary, sizeof verdict.summary, unusable);
    else if (!worst->reported_action)
        snprintf(verdict.summary, sizeof verdict.summary, "%s in %s", fault, worst->check);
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

static Verdict find_state(const Rig *rig, const RigDevice *device, int64_t limit, int64_t now) {
    const DeviceRecord *record = &device->record;
    const Device *own = &device->identity.device;
    if (rig_incident_count(rig, device))
        return failing(rig, device);
    if (device->presence == PRESENCE_ABSENT)
        return missing(rig, &device->identity);
    if (is_stale(record, limit, now))
        return record->stuck_worker ? calling_for(ACTION_RESET, own, stale(record, limit, now))
                                    : calling_for_run(rig, device, stale(record, limit, now));
    if (record->stuck_worker)
        return calling_for(
            ACTION_RESET, own,
            with(verdict_new(STATE_UNTESTED, "its worker (pid %" PRId64 ") is stuck in the driver",
                             record->stuck_worker),
                 "reset the GPU or reboot"));
    if (device_record_find_quarantine(record, QUARANTINE_OPEN))
        return calling_for(
            ACTION_RESEAT, own,
            with(verdict_new(STATE_UNTESTED,
                             "it gets no runs, since the machine went down while it was being opened"),
                 "to try again, run 'gpuvet trigger --devices %s'", own->id));
    if (record->tested_nothing)
        return calling_for_run(rig, device, verdict_new(STATE_UNTESTED, "%s", record->summary));
    if (!record->tested_at)
        return calling_for_run(rig, device,
                               verdict_new(STATE_UNTESTED, "no run has finished yet%s%s",
                                           *record->busy ? ": " : "", record->busy));
    if (record->had_fault)
        return calling_for_run(
            rig, device,
            verdict_new(STATE_UNTESTED,
                        "its incidents are closed, but no run has passed since its last fault"));
    Text slowness = {0};
    Action action = slowness_find(rig, device, &slowness);
    Verdict verdict =
        action ? calling_for(action, own,
                             with(verdict_new(STATE_SLOW, "%s", slowness.bytes),
                                  "if that is as it should be, run 'gpuvet accept --devices %s'", own->id))
               : verdict_new(STATE_OK, "%s", record->summary);
    free(slowness.bytes);
    return verdict;
}

Verdict verdict_of_device(const Rig *rig, const RigDevice *device, int64_t now) {
    const DeviceRecord *record = &device->record;
    int64_t limit = stale_age(record, rig->config->timing.interval_ns), age = now - record->tested_at;
    Verdict verdict = find_state(rig, device, limit, now);
    /* Jobs and holds keep a device from going stale, so its state alone would hide how old it is. */
    if (!record->tested_at || age <= limit || verdict.state < STATE_UNTESTED ||
        age > INT64_MAX / NS_PER_SECOND)
        return verdict;
    char *gap = xasprintf("not tested for %s", duration_format_rounded(age * NS_PER_SECOND).text),
         *summary = xasprintf("%s; %s", gap, verdict.summary),
         *reason = xasprintf("%s; %s", gap, verdict.reason);
    text_copy_line(verdict.summary, sizeof verdict.summary, summary);
    text_copy_line(verdict.reason, sizeof verdict.reason, reason);
    verdict.untested_seconds = age;
    free(reason);
    free(summary);
    free(gap);
    return verdict;
}
