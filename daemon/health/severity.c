#include "daemon/health/severity.h"

#include <inttypes.h>
#include <stdlib.h>

/* A driver's bug may well spoil every check of a small selection. */
enum { FEWEST_FAULTS_IF_UNUSABLE = 10 };

const char *health_severity_name(Severity severity) {
    static const char *const names[] = {"ok", "warning", "unknown", "critical"};
    return names[severity];
}

PRINTF_LIKE(2, 3) static Health health_new(Severity severity, const char *format, ...) {
    Health health = {.severity = severity};
    va_list arguments;
    va_start(arguments, format);
    char *summary = xvasprintf(format, arguments);
    va_end(arguments);
    text_copy_line(health.summary, sizeof health.summary, summary);
    free(summary);
    return health;
}

/* Whoever is to blame, no job should get such a device. */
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

static Health of_failing(const Rig *rig, const RigDevice *device, int64_t now) {
    const char *id = device->identity.device.id, *unusable = why_unusable(device);
    if (unusable)
        return health_new(SEVERITY_CRITICAL, "%s failing: %s", id, unusable);
    const Incident *worst = incident_list_worst(rig->incidents, id), *other;
    for (size_t i = 0; (other = incident_list_at(rig->incidents, id, i)); i++)
        if (incident_severity(other, now) > incident_severity(worst, now))
            worst = other;
    const IncidentFacts *facts = incident_facts(worst);
    FaultSeverity severity = incident_severity(worst, now);
    if (severity == FAULT_CRITICAL)
        return health_new(SEVERITY_CRITICAL, "%s failing: %s in %s", id,
                          incident_is_wrong_answer(worst) ? "wrong answer" : outcome_name(facts->outcome),
                          facts->check);
    return health_new(SEVERITY_WARNING, "%s failing: %s fault in %s", id,
                      severity == FAULT_OF_DRIVER ? "driver" : "undiagnosed", facts->check);
}

Health health_of_device(const Rig *rig, const DeviceVerdict *entry, int64_t now) {
    const Verdict *verdict = &entry->verdict;
    if (verdict->state == STATE_FAILING)
        return of_failing(rig, entry->known, now);
    Severity severity = verdict->state == STATE_MISSING ? SEVERITY_CRITICAL
                        : verdict->state == STATE_OK    ? SEVERITY_OK
                                                        : SEVERITY_WARNING;
    return health_new(severity, "%s %s: %.*s", entry->device->id, verdict_state_name(verdict->state),
                      verdict->summary_length, verdict->reason);
}

static Health of_worst_device(const Rig *rig, const DeviceVerdict *list, size_t count, int64_t now) {
    Health worst = health_of_device(rig, list, now);
    size_t alike = 1;
    for (size_t i = 1; i < count; i++) {
        Health health = health_of_device(rig, &list[i], now);
        alike = health.severity > worst.severity ? 1 : alike + (health.severity == worst.severity);
        worst = health.severity > worst.severity ? health : worst;
    }
    if (count > 1 && worst.severity == SEVERITY_OK)
        return health_new(SEVERITY_OK, "all %zu devices are ok", count);
    return alike > 1 ? health_new(worst.severity, "%zu devices; %s", alike, worst.summary) : worst;
}

/* After a reboot a card's old verdict stands until its driver answers, though the card may be gone. */
static bool awaits_drivers(const Rig *rig, const DeviceVerdict *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (list[i].known && list[i].known->presence == PRESENCE_UNKNOWN)
            return true;
    return !count && !rig->discovered;
}

Health health_of_rig(const Rig *rig, const DeviceVerdict *list, size_t count, int64_t now) {
    Health health = count ? of_worst_device(rig, list, count, now)
                          : health_new(SEVERITY_WARNING, "untested: there is no device to test");
    int64_t expected = rig->config->expected_gpus, gpus = expected ? rig_verdict_count_gpus(list, count) : 0;
    if (health.severity == SEVERITY_CRITICAL)
        return health;
    if (gpus < expected && rig->discovered)
        return health_new(SEVERITY_CRITICAL, "missing: %" PRId64 " of %" PRId64 " expected GPUs",
                          expected - gpus, expected);
    if (gpus < expected || awaits_drivers(rig, list, count))
        return health_new(SEVERITY_UNKNOWN, "%s",
                          holds_find(&rig->holds, NULL)
                              ? "paused since the daemon started, before any driver was asked"
                              : "the drivers are listing their devices");
    return health;
}
