#include "daemon/verdict.h"

#include <inttypes.h>
#include <stdlib.h>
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
    free(reason);
    return verdict;
}

json_t *verdict_to_json(const Verdict *verdict) {
    return json_pack("{ss so}", "state", verdict_state_name(verdict->state), "reason",
                     json_text(verdict->reason));
}

static Verdict missing(const Evidence *evidence) {
    const Device *device = &evidence->sighting->device;
    return verdict_new(
        STATE_MISSING,
        "no driver lists it; last seen %s%s%s; %s%s; if it is gone for good, run 'gpuvet forget %s'",
        clock_format(evidence->sighting->last_seen).text, *device->pci ? " at PCI " : "", device->pci,
        evidence->bus_cause ? "a card is in that slot: " : "",
        evidence->bus_cause ? evidence->bus_cause : "check the card and its driver", device->id);
}

static Verdict failing(const Casebook *casebook) {
    const Incident *worst = casebook_worst(casebook);
    Text words = {0};
    Cause cause;
    text_printf(&words, "%s in %s: %s", outcome_name(worst->outcome), worst->check, worst->message);
    if (incident_cause(worst, &cause))
        text_printf(&words, "; %s", cause.reason);
    if (worst->recurring)
        text_add(&words, "; such faults keep coming back");
    text_printf(&words, " (incident %" PRId64, worst->id);
    if (casebook->count > 1)
        text_printf(&words, ", and %zu more", casebook->count - 1);
    Verdict verdict = verdict_new(STATE_FAILING, "%s)", words.bytes);
    free(words.bytes);
    return verdict;
}

/* A run that outlasts a short interval sets the pace itself. */
static int64_t stale_age(const Dossier *dossier, int64_t interval_ns) {
    int64_t grace = STALE_AFTER_INTERVALS * MAX(interval_ns, dossier->tested_wall_ns) / NS_PER_SECOND;
    return interval_ns / NS_PER_SECOND + MAX(grace, STALE_FLOOR_SECONDS);
}

static bool is_stale(const Dossier *dossier, int64_t interval_ns, int64_t now) {
    int64_t age = now - dossier->tested_at, limit = stale_age(dossier, interval_ns);
    /* A date far ahead means that the clock was set back, and says nothing of the run's age. */
    return dossier->tested_at &&
           (age - MIN(dossier_excused_seconds(dossier, now), MOST_EXCUSED_SECONDS) > limit || -age > limit);
}

Verdict verdict_of_device(const Evidence *evidence, int64_t interval_ns, int64_t now) {
    const Dossier *dossier = evidence->dossier;
    if (dossier->casebook.count && evidence->presence == PRESENCE_ABSENT)
        return verdict_new(STATE_FAILING, "%.600s; now %s", failing(&dossier->casebook).reason,
                           missing(evidence).reason);
    if (dossier->casebook.count)
        return failing(&dossier->casebook);
    if (evidence->presence == PRESENCE_ABSENT)
        return missing(evidence);
    if (is_stale(dossier, interval_ns, now))
        return verdict_new(STATE_STALE, "last tested %s, which is not within %s of now%s",
                           clock_format(dossier->tested_at).text,
                           duration_format(stale_age(dossier, interval_ns) * NS_PER_SECOND).text,
                           dossier_excused_seconds(dossier, now) > MOST_EXCUSED_SECONDS
                               ? "; it has been busy or paused for over seven days"
                               : "");
    if (dossier->stuck_worker)
        return verdict_new(STATE_UNTESTED,
                           "its worker (pid %" PRId64 ") is stuck in the driver; reset the GPU or reboot",
                           dossier->stuck_worker);
    if (dossier_find_quarantine(dossier, QUARANTINE_OPEN))
        return verdict_new(STATE_UNTESTED,
                           "it gets no runs, since the machine went down while it was being opened; to try "
                           "again, run 'gpuvet trigger --devices %s'",
                           evidence->sighting->device.id);
    if (dossier->tested_nothing)
        return verdict_new(STATE_UNTESTED, "%s", dossier->summary);
    if (!dossier->tested_at)
        return verdict_new(STATE_UNTESTED, "no run has finished yet%s%s", *dossier->busy ? ": " : "",
                           dossier->busy);
    if (dossier->had_fault)
        return verdict_new(STATE_UNTESTED,
                           "its incidents are closed, but no run has passed since its last fault");
    char *slowness = baselines_slowness(&dossier->baselines);
    Verdict verdict =
        slowness ? verdict_new(STATE_SLOW, "%s; if that is as it should be, run 'gpuvet accept --devices %s'",
                               slowness, evidence->sighting->device.id)
                 : verdict_new(STATE_OK, "%s", dossier->summary);
    free(slowness);
    return verdict;
}
