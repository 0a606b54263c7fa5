#include "daemon/health.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"

/* A driver's bug may well spoil every check of a small selection. */
enum { FEWEST_FAULTS_OF_A_WRECK = 10 };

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

/* A stuck bit repeats as well as any driver's bug does, and these are the checks that would meet it. */
static bool sweeps_memory(const char *check) {
    static const char *const sweeps[] = {"memory.own_address", "memory.moving_inversions",
                                         "memory.walking_bit", "memory.random"};
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        if (text_equal(check, sweeps[i]))
            return true;
    return false;
}

/* The search has tried such a kernel again already, and it may have joined the incident of a finding. */
static bool has_fleeting_kernel(const Incident *incident) {
    for (size_t i = 0; text_equal(incident->check, FUZZ_CHECK) && i < json_array_size(incident->cases); i++)
        if (strncmp(json_get_text_or_empty(json_array_get(incident->cases, i), "variant"), FUZZ_ONCE_PREFIX,
                    strlen(FUZZ_ONCE_PREFIX)) == 0)
            return true;
    return false;
}

/* Mildest first. */
typedef enum { FAULT_OF_DRIVER, FAULT_UNDIAGNOSED, FAULT_GRAVE } Weight;

static Weight weigh(const Incident *incident, int64_t now) {
    if (incident->passed_before || incident->irregular || text_equal(incident->phase, PHASE_OPEN) ||
        text_equal(incident->signature, "crash:machine") || has_fleeting_kernel(incident))
        return FAULT_GRAVE;
    Cause cause;
    if (incident_cause(incident, &cause)) {
        bool is_bare_guess = incident->diagnosis.sibling != TRIAL_FAULT && sweeps_memory(incident->check);
        bool blames_driver =
            text_equal(cause.kind, "compiler") || (text_equal(cause.kind, "driver") && !is_bare_guess);
        return blames_driver && incident_repeats_every_time(incident) ? FAULT_OF_DRIVER : FAULT_GRAVE;
    }
    if (!incident_is_wrong_answer(incident) && incident_repeats_every_time(incident))
        return FAULT_OF_DRIVER;
    /* Jobs can put off the reruns for ever. A drain lets them happen, and ends if they blame the driver. */
    return now - incident->opened > HEALTH_GRACE_SECONDS ? FAULT_GRAVE : FAULT_UNDIAGNOSED;
}

/* Whoever is to blame, no job should get such a device. */
static const char *why_wrecked(const RigDevice *device) {
    const Dossier *dossier = &device->dossier;
    RunCounts total = scorecard_total(&dossier->scorecard);
    int64_t faults = -total.known;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        faults += outcome_is_fault(outcome) ? total.outcomes[outcome] : 0;
    if (device->presence == PRESENCE_ABSENT)
        return "now missing too";
    if (dossier->stuck_worker || dossier->hang_streak)
        return "it hangs";
    return faults >= FEWEST_FAULTS_OF_A_WRECK && faults > total.outcomes[OUTCOME_PASS]
               ? "most checks go wrong"
               : NULL;
}

static Health of_failing(const RigDevice *device, int64_t now) {
    const char *id = device->sighting.device.id, *wrecked = why_wrecked(device);
    if (wrecked)
        return health_new(SEVERITY_CRITICAL, "%s failing: %s", id, wrecked);
    const Casebook *casebook = &device->dossier.casebook;
    const Incident *worst = casebook_worst(casebook);
    for (size_t i = 0; i < casebook->count; i++)
        if (weigh(&casebook->incidents[i], now) > weigh(worst, now))
            worst = &casebook->incidents[i];
    Weight weight = weigh(worst, now);
    const char *fault = incident_is_wrong_answer(worst) ? "wrong answer" : outcome_name(worst->outcome);
    if (weight == FAULT_GRAVE)
        return health_new(SEVERITY_CRITICAL, "%s failing: %s in %s", id, fault, worst->check);
    return health_new(SEVERITY_WARNING, "%s %s in %s", id,
                      weight == FAULT_OF_DRIVER ? "failing: driver fault" : "failing: undiagnosed fault",
                      worst->check);
}

Health health_of_device(const Standing *standing, int64_t now) {
    const Verdict *verdict = &standing->verdict;
    if (verdict->state == STATE_FAILING)
        return of_failing(standing->known, now);
    Severity severity = verdict->state == STATE_MISSING ? SEVERITY_CRITICAL
                        : verdict->state == STATE_OK    ? SEVERITY_OK
                                                        : SEVERITY_WARNING;
    /* Advice follows the semicolon. */
    return health_new(severity, "%s %s: %.*s", standing->device->id, verdict_state_name(verdict->state),
                      (int)strcspn(verdict->reason, ";"), verdict->reason);
}

static Health of_worst_device(const Standing *list, size_t count, int64_t now) {
    Health worst = health_of_device(list, now);
    size_t alike = 1;
    for (size_t i = 1; i < count; i++) {
        Health health = health_of_device(&list[i], now);
        alike = health.severity > worst.severity ? 1 : alike + (health.severity == worst.severity);
        worst = health.severity > worst.severity ? health : worst;
    }
    if (count > 1 && worst.severity == SEVERITY_OK)
        return health_new(SEVERITY_OK, "all %zu devices are ok", count);
    return alike > 1 ? health_new(worst.severity, "%zu devices; %s", alike, worst.summary) : worst;
}

/* After a reboot a card's old verdict stands until its driver answers, though the card may be gone. */
static bool awaits_drivers(const Rig *rig, const Standing *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (list[i].known && list[i].known->presence == PRESENCE_UNKNOWN)
            return true;
    return !count && !rig->surveyed;
}

Health health_of_rig(const Rig *rig, const Standing *list, size_t count, int64_t now) {
    Health health = count ? of_worst_device(list, count, now)
                          : health_new(SEVERITY_WARNING, "untested: there is no device to test");
    int64_t expected = rig->config->expected_gpus, gpus = expected ? standing_count_gpus(list, count) : 0;
    if (health.severity == SEVERITY_CRITICAL)
        return health;
    if (gpus < expected && rig->surveyed)
        return health_new(SEVERITY_CRITICAL, "missing: %" PRId64 " of %" PRId64 " expected GPUs",
                          expected - gpus, expected);
    if (gpus < expected || awaits_drivers(rig, list, count))
        return health_new(SEVERITY_UNKNOWN, "%s",
                          holds_find(&rig->holds, NULL)
                              ? "paused since the daemon started, before any driver was asked"
                              : "the drivers are listing their devices");
    return health;
}
