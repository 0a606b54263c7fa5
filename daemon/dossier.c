#include "daemon/dossier.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/json_fields.h"

static const Field fields[] = {FIELD(Dossier, applied_run, INTEGER),
                               FIELD(Dossier, tested_at, TIME),
                               FIELD(Dossier, tested_wall_ns, INTEGER),
                               FIELD(Dossier, summary, TEXT),
                               FIELD(Dossier, tested_nothing, FLAG),
                               FIELD(Dossier, had_fault, FLAG),
                               FIELD(Dossier, fixed, TEXT),
                               FIELD(Dossier, busy, TEXT),
                               FIELD(Dossier, excused, INTEGER),
                               FIELD(Dossier, excused_since, TIME),
                               FIELD(Dossier, deep_at, TIME),
                               FIELD(Dossier, fuzzed_at, TIME),
                               FIELD(Dossier, caveat, TEXT),
                               FIELD(Dossier, hang_streak, INTEGER),
                               FIELD(Dossier, stuck_worker, INTEGER),
                               FIELD(Dossier, has_ecc, FLAG),
                               FIELD(Dossier, ecc_uncorrected, INTEGER),
                               FIELD(Dossier, casebook.closed_at, TIME),
                               FIELD(Dossier, casebook.closed_before_at, TIME),
                               FIELD(Dossier, casebook.closed_run, INTEGER),
                               {0}};
static const Field quarantine_fields[] = {
    FIELD(Quarantine, check, TEXT), FIELD(Quarantine, driver, TEXT), FIELD(Quarantine, since, TIME), {0}};

bool run_is_unoptimised(const Run *run) {
    return run->details.rerun == RERUN_UNOPTIMISED;
}

static const char *why_busy(const Run *run) {
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result->outcome == OUTCOME_BUSY && result->message)
            return result->message;
    return "its checks found it busy";
}

static const char *first_message(const Run *run) {
    return run->result_count && run->results->message ? run->results->message : "it had no checks";
}

static void take_use(Dossier *dossier, const Run *run) {
    const char *reason = *run->details.interrupted ? run->details.interrupted : NULL;
    if (!run->details.paused)
        text_copy_line(dossier->busy, sizeof dossier->busy,
                       reason                 ? reason
                       : run_was_put_off(run) ? why_busy(run)
                                              : "");
    const Sharing *sharing = &run->details.sharing;
    if (sharing->is_known && !run_was_put_off(run))
        text_copy_line(dossier->caveat, sizeof dossier->caveat,
                       sharing->display       ? "it drives a display"
                       : sharing->exclusive   ? "it is in exclusive mode, so a job cannot start during a run"
                       : sharing->use_visible ? ""
                                              : "its use by other programs cannot be seen");
}

static void take_ecc(Dossier *dossier, const Run *run, Journal *journal) {
    double number = run->details.sensors.value[SENSOR_ECC_UNCORRECTED];
    if (!run->details.sensors.has[SENSOR_ECC_UNCORRECTED] || number < 0 || number > 0x1p53)
        return;
    if (dossier->has_ecc && (int64_t)number > dossier->ecc_uncorrected)
        casebook_take_ecc_errors(&dossier->casebook, run, (int64_t)number - dossier->ecc_uncorrected,
                                 journal);
    dossier->has_ecc = true;
    dossier->ecc_uncorrected = (int64_t)number;
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void summarise(Dossier *dossier, const Run *run) {
    const int64_t *counts = run->counts.outcomes;
    Text words = {0};
    if (dossier->tested_nothing) {
        text_printf(&words, "the last run tested nothing: %s", first_message(run));
    } else {
        text_printf(&words, "%" PRId64 " check%s passed", counts[OUTCOME_PASS], plural(counts[OUTCOME_PASS]));
        if (counts[OUTCOME_SKIP])
            text_printf(&words, ", %" PRId64 " skipped", counts[OUTCOME_SKIP]);
        if (counts[OUTCOME_BUSY])
            text_printf(&words, ", %" PRId64 " busy", counts[OUTCOME_BUSY]);
        if (run->counts.known)
            text_printf(&words, ", %" PRId64 " known defect%s", run->counts.known, plural(run->counts.known));
    }
    text_copy_line(dossier->summary, sizeof dossier->summary, words.bytes);
    free(words.bytes);
}

static void take_fixes(Dossier *dossier, const Run *run) {
    TextList ids = {0};
    Text words = {0};
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        TextList fixed = text_list_copy(&result->fixed_defects);
        for (size_t i = 0; i < fixed.count; i++)
            if (!text_list_has(&ids, fixed.items[i])) {
                text_list_add(&ids, fixed.items[i]);
                text_printf(&words, "%s%s", words.length ? ", " : "", fixed.items[i]);
            }
        text_list_clear(&fixed);
    }
    text_copy_line(dossier->fixed, sizeof dossier->fixed, words.length ? words.bytes : "");
    text_list_clear(&ids);
    free(words.bytes);
}

static void take_reference(Dossier *dossier, const Run *run, Journal *journal) {
    if (reference_is_outdated(&dossier->reference, &run->device, run->details.kernel)) {
        /* The change came as a surprise; the next scheduled run takes the old seed. */
        if (run->seed != dossier->reference.seed)
            return;
        json_t *comparison = reference_compare(&dossier->reference, run);
        json_array_append_new(journal->comparisons, comparison);
        journal_tell_about(
            journal, (Topic){.device = run->device.id, .run = run->id},
            "%s has a new driver or kernel; checks newly failing: %zu, fixed: %zu, newly skipped: %zu",
            run->device.id, json_array_size(json_object_get(comparison, "newly_failing")),
            json_array_size(json_object_get(comparison, "fixed")),
            json_array_size(json_object_get(comparison, "newly_skipped")));
    }
    reference_clear(&dossier->reference);
    dossier->reference = reference_of(run);
}

static size_t count_new_timeouts(const Run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->result_count; i++)
        count += run->results[i].outcome == OUTCOME_TIMEOUT && !run->results[i].known_id;
    return count;
}

static void take_whole_run(Dossier *dossier, const Run *run, Journal *journal) {
    dossier->tested_nothing = !run_tested_anything(run);
    dossier->had_fault = run_worst_fault(run);
    summarise(dossier, run);
    if (run->profile == PROFILE_DEEP)
        dossier->deep_at = run->started;
    size_t timeouts = count_new_timeouts(run);
    bool only_hangs = timeouts > 1 && !run->counts.outcomes[OUTCOME_PASS];
    dossier->hang_streak = timeouts >= DOSSIER_MAX_TIMEOUTS || only_hangs ? dossier->hang_streak + 1 : 0;
    if (run->profile == PROFILE_QUICK)
        scorecard_take_counts(&dossier->scorecard, run);
    if (dossier->tested_nothing)
        return;
    dossier->tested_at = run->finished;
    dossier->excused = dossier->excused_since = 0;
    if (run->profile != PROFILE_QUICK)
        return;
    dossier->tested_wall_ns = run->wall_ns;
    take_fixes(dossier, run);
    take_reference(dossier, run, journal);
}

void dossier_take_run(Dossier *dossier, const Run *run, Journal *journal) {
    dossier->unsaved = true;
    dossier->applied_run = run->id ? run->id : dossier->applied_run;
    dossier->deep_at = dossier->deep_at ? dossier->deep_at : run->started;
    take_use(dossier, run);
    take_ecc(dossier, run, journal);
    if (run_is_unoptimised(run))
        return;
    bool is_whole = run_is_whole(run);
    Casebook *casebook = &dossier->casebook;
    for (size_t i = 0; is_whole && i < casebook->count; i++)
        casebook->incidents[i].wants_retry = true;
    casebook_take_run(casebook, run, journal);
    finding_list_take_run(&dossier->findings, run, journal);
    if (run->profile == PROFILE_FUZZ && !run_is_rerun(run) && !run_was_put_off(run))
        dossier->fuzzed_at = run->started;
    if (is_whole)
        take_whole_run(dossier, run, journal);
    if (run_is_rerun(run) || run_was_put_off(run) || run->counts.outcomes[OUTCOME_BUSY])
        return;
    scorecard_take_figures(&dossier->scorecard, run, is_whole && run->profile == PROFILE_QUICK);
    /* A CPU's speed says more of the machine's other work than of the device. */
    if (run->device.type != DEVICE_CPU)
        baselines_learn(&dossier->baselines, run);
}

int64_t dossier_excused_seconds(const Dossier *dossier, int64_t now) {
    return dossier->excused +
           (dossier->excused_since && now > dossier->excused_since ? now - dossier->excused_since : 0);
}

void dossier_excuse(Dossier *dossier, bool busy_or_paused, int64_t now) {
    if (busy_or_paused == (dossier->excused_since != 0))
        return;
    dossier->excused = dossier_excused_seconds(dossier, now);
    dossier->excused_since = busy_or_paused ? now : 0;
    dossier->unsaved = true;
}

const Quarantine *dossier_find_quarantine(const Dossier *dossier, const char *check) {
    for (size_t i = 0; i < dossier->quarantine_count; i++)
        if (text_equal(dossier->quarantines[i].check, check))
            return &dossier->quarantines[i];
    return NULL;
}

void dossier_quarantine(Dossier *dossier, const char *check, const Device *device, int64_t now) {
    Quarantine *quarantine = APPEND(dossier->quarantines, dossier->quarantine_count);
    text_copy_line(quarantine->check, sizeof quarantine->check, check);
    memcpy(quarantine->driver, device_driver(device).text, sizeof quarantine->driver);
    quarantine->since = now;
    dossier->unsaved = true;
}

void dossier_lift_quarantines(Dossier *dossier, const Device *device, const TextList *asked,
                              Journal *journal) {
    for (size_t i = dossier->quarantine_count; i-- > 0;) {
        Quarantine *quarantine = &dossier->quarantines[i];
        bool is_asked = asked && (text_list_has(asked, quarantine->check) ||
                                  text_equal(quarantine->check, QUARANTINE_OPEN));
        if (!is_asked && text_equal(quarantine->driver, device_driver(device).text))
            continue;
        journal_tell_about(journal, (Topic){.device = device->id, .check = quarantine->check},
                           "the quarantine of %s on %s is lifted: %s", quarantine->check, device->id,
                           is_asked ? "it was asked for" : "the driver has changed");
        *quarantine = dossier->quarantines[--dossier->quarantine_count];
        dossier->unsaved = true;
    }
}

void dossier_clear(Dossier *dossier) {
    free(dossier->quarantines);
    reference_clear(&dossier->reference);
    baselines_clear(&dossier->baselines);
    scorecard_clear(&dossier->scorecard);
    casebook_clear(&dossier->casebook);
    finding_list_clear(&dossier->findings);
    *dossier = (Dossier){0};
}

json_t *dossier_quarantines_to_json(const Dossier *dossier) {
    json_t *list = json_array();
    for (size_t i = 0; i < dossier->quarantine_count; i++)
        json_array_append_new(list, fields_to_json(quarantine_fields, &dossier->quarantines[i]));
    return list;
}

json_t *dossier_to_json(const Dossier *dossier) {
    json_t *json = fields_to_json(fields, dossier);
    json_object_update_new(json, json_pack("{so so so}", "quarantines", dossier_quarantines_to_json(dossier),
                                           "reference", reference_to_json(&dossier->reference), "baselines",
                                           baselines_to_json(&dossier->baselines)));
    json_object_update_new(json, scorecard_to_json(&dossier->scorecard));
    json_object_set_new(json, "findings", finding_list_to_json(&dossier->findings));
    return json;
}

Dossier dossier_from_json(const json_t *json) {
    Dossier dossier = {.reference = reference_from_json(json_object_get(json, "reference")),
                       .baselines = baselines_from_json(json_object_get(json, "baselines")),
                       .scorecard = scorecard_from_json(json),
                       .findings = finding_list_from_json(json_object_get(json, "findings"))};
    fields_from_json(fields, json, &dossier);
    const json_t *list = json_object_get(json, "quarantines");
    for (size_t i = 0; i < json_array_size(list); i++)
        fields_from_json(quarantine_fields, json_array_get(list, i),
                         APPEND(dossier.quarantines, dossier.quarantine_count));
    return dossier;
}
