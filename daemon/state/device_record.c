#include "daemon/state/device_record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/unit_coverage.h"
#include "common/util/json_fields.h"

static const Field fields[] = {
    FIELD("applied_run", DeviceRecord, applied_run, INTEGER),
    FIELD("tested_at", DeviceRecord, tested_at, TIME),
    FIELD("tested_wall_ns", DeviceRecord, tested_wall_ns, INTEGER),
    FIELD("summary", DeviceRecord, summary, TEXT),
    FIELD("tested_nothing", DeviceRecord, tested_nothing, FLAG),
    FIELD("had_fault", DeviceRecord, had_fault, FLAG),
    FIELD("fixed", DeviceRecord, fixed, TEXT),
    FIELD("busy", DeviceRecord, busy, TEXT),
    FIELD("excused", DeviceRecord, excused, INTEGER),
    FIELD("excused_since", DeviceRecord, excused_since, TIME),
    FIELD("deep_at", DeviceRecord, deep_at, TIME),
    FIELD("fuzzed_at", DeviceRecord, fuzzed_at, TIME),
    FIELD("hunted_at", DeviceRecord, hunted_at, TIME),
    FIELD("unit_gaps", DeviceRecord, unit_gaps, TEXT),
    FIELD("unadvertised", DeviceRecord, unadvertised, TEXT),
    FIELD("verified_operations", DeviceRecord, verified_operations, REAL),
    FIELD("caveat", DeviceRecord, deep_risk, TEXT),
    FIELD("hang_streak", DeviceRecord, hung_runs, INTEGER),
    FIELD("stuck_worker", DeviceRecord, stuck_worker, INTEGER),
    FIELD("wants_proof", DeviceRecord, wants_proof, FLAG),
    FIELD("wants_deep_proof", DeviceRecord, wants_deep_proof, FLAG),
    FIELD("casebook.closed_at", DeviceRecord, closed_by_passes.closed_at, TIME),
    FIELD("casebook.closed_before_at", DeviceRecord, closed_by_passes.closed_before_at, TIME),
    FIELD("casebook.closed_run", DeviceRecord, closed_by_passes.closed_run, INTEGER),
    {0}};
static const Field quarantine_fields[] = {FIELD("check", Quarantine, check, TEXT),
                                          FIELD("driver", Quarantine, driver, TEXT),
                                          FIELD("since", Quarantine, since, TIME),
                                          {0}};

static const char *first_message(const Run *run) {
    return run->result_count && run->results->message ? run->results->message : "it had no checks";
}

static void take_use(DeviceRecord *record, const Run *run) {
    const char *reason = *run->details.interrupted ? run->details.interrupted : NULL;
    if (!run->details.paused)
        text_copy_line(record->busy, sizeof record->busy,
                       reason ? reason
                       : run_was_put_off(run)
                           ? run_first_message(run, OUTCOME_BUSY, "its checks found it busy")
                       : run->details.slice ? "another process is on the GPU, so it is tested in slices"
                                            : "");
    const Sharing *sharing = &run->details.sharing;
    if (sharing->is_known && !run_was_put_off(run))
        text_copy_line(record->deep_risk, sizeof record->deep_risk,
                       sharing->display       ? "it drives a display"
                       : sharing->exclusive   ? "it is in exclusive mode, so a job cannot start during a run"
                       : sharing->use_visible ? ""
                                              : "its use by other programs cannot be seen");
}

static void summarise(DeviceRecord *record, const Run *run, const RunCounts *all) {
    const int64_t *counts = all->outcomes;
    Text words = {0};
    if (record->tested_nothing) {
        text_printf(&words, "the last run tested nothing: %s", first_message(run));
    } else {
        text_printf(&words, "%" PRId64 " check%s passed", counts[OUTCOME_PASS],
                    text_plural(counts[OUTCOME_PASS]));
        if (run->details.slice)
            text_add(&words, " beside another process");
        if (counts[OUTCOME_SKIP])
            text_printf(&words, ", %" PRId64 " skipped", counts[OUTCOME_SKIP]);
        if (counts[OUTCOME_BUSY])
            text_printf(&words, ", %" PRId64 " busy", counts[OUTCOME_BUSY]);
        if (all->known)
            text_printf(&words, ", %" PRId64 " known defect%s", all->known, text_plural(all->known));
    }
    text_copy_line(record->summary, sizeof record->summary, words.bytes);
    free(words.bytes);
}

static void take_fixes(DeviceRecord *record, const Run *run) {
    TextList ids = {0};
    Text words = {0};
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        for (size_t i = 0; i < result->fixed_defects.count; i++) {
            const char *id = result->fixed_defects.items[i];
            if (!text_list_has(&ids, id))
                text_printf(&words, "%s%s", words.length ? ", " : "", id);
            text_list_add(&ids, id);
        }
    text_copy_line(record->fixed, sizeof record->fixed, words.length ? words.bytes : "");
    text_list_clear(&ids);
    free(words.bytes);
}

static void take_remarks(DeviceRecord *record, const Run *run) {
    Text gaps = {0}, unadvertised = {0};
    for (const Result *result = run->results; result < run->results + run->result_count; result++) {
        if (text_equal(result->known_id, KNOWN_ID_UNADVERTISED))
            text_printf(&unadvertised, "%s%s", unadvertised.length ? ", " : "", result->check);
        if (gaps.length)
            continue;
        UnitCoverage coverage = unit_coverage_of(result);
        unit_coverage_describe_gaps(&coverage, &gaps);
        if (gaps.length)
            text_printf(&gaps, ", in %s", result->check);
    }
    text_copy_line(record->unit_gaps, sizeof record->unit_gaps, gaps.length ? gaps.bytes + strlen("; ") : "");
    text_copy_line(record->unadvertised, sizeof record->unadvertised,
                   unadvertised.length ? unadvertised.bytes : "");
    free(gaps.bytes);
    free(unadvertised.bytes);
}

static void take_snapshot(DeviceRecord *record, const Run *run, json_t *comparisons, LogLines *log) {
    if (snapshot_is_outdated(&record->snapshot, &run->device, run->details.kernel)) {
        /* The driver changed after this run was planned. The next scheduled run will take the old seed. */
        if (run->seed != record->snapshot.seed)
            return;
        json_t *comparison = snapshot_compare(&record->snapshot, run);
        log_lines_add(
            log, (LogFields){.device = run->device.id, .run = run->id},
            "%s has a new driver or kernel; checks newly failing: %zu, fixed: %zu, newly skipped: %zu",
            device_label(&run->device).text, json_array_size(json_object_get(comparison, "newly_failing")),
            json_array_size(json_object_get(comparison, "fixed")),
            json_array_size(json_object_get(comparison, "newly_skipped")));
        json_array_append_new(comparisons, comparison);
    }
    snapshot_clear(&record->snapshot);
    record->snapshot = snapshot_of(run);
}

static size_t count_new_timeouts(const Run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->result_count; i++)
        count += run->results[i].outcome == OUTCOME_TIMEOUT && !run->results[i].known_id;
    return count;
}

static void take_whole_run(DeviceRecord *record, const Run *run, json_t *comparisons, LogLines *log) {
    record->tested_nothing = !run_tested_anything(run);
    record->had_fault = run_worst_fault(run);
    summarise(record, run, &run->counts);
    slices_reset(&record->slices, false);
    if (run->profile == PROFILE_DEEP)
        record->deep_at = run->started;
    size_t timeouts = count_new_timeouts(run);
    bool only_hangs = timeouts > 1 && !run->counts.outcomes[OUTCOME_PASS];
    record->hung_runs = timeouts >= MAX_TIMEOUTS_IN_RUN || only_hangs ? record->hung_runs + 1 : 0;
    if (run->profile == PROFILE_QUICK)
        latest_results_take_counts(&record->latest, run);
    if (record->tested_nothing)
        return;
    record->tested_at = run->finished;
    record->excused = record->excused_since = 0;
    if (run->profile != PROFILE_QUICK)
        return;
    record->tested_wall_ns = run->wall_ns;
    take_fixes(record, run);
    take_remarks(record, run);
    take_snapshot(record, run, comparisons, log);
}

/* The device is then as fresh as the oldest of the slices. */
static void take_last_slice(DeviceRecord *record, const Run *run) {
    const RunCounts *counts = &record->slices.counts;
    int64_t faults = -counts->known;
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        faults += outcome_is_fault(outcome) ? counts->outcomes[outcome] : 0;
    record->had_fault = faults > 0;
    record->tested_nothing = !faults && !counts->known && !counts->outcomes[OUTCOME_PASS];
    summarise(record, run, counts);
    if (!record->tested_nothing) {
        record->tested_at = record->slices.since;
        record->excused = 0;
        record->excused_since = record->slices.since;
    }
    slices_reset(&record->slices, false);
}

static void take_speeds(DeviceRecord *record, const Run *run) {
    if (run_is_rerun(run) || run_was_put_off(run) || run->counts.outcomes[OUTCOME_BUSY] ||
        run->details.contended)
        return;
    latest_results_take_speeds(&record->latest, run, run_is_whole(run) && run->profile == PROFILE_QUICK);
    /* A CPU's speed says more of the machine's other work than of the device. */
    if (run->device.type == DEVICE_CPU)
        return;
    record->has_new_baseline |= baselines_learn(&record->baselines, run);
    recent_speeds_take(&record->speeds, run);
}

bool device_record_take_run(DeviceRecord *record, const Run *run, Observations *seen, json_t *comparisons,
                            LogLines *log) {
    record->unsaved = true;
    record->applied_run = run->id ? run->id : record->applied_run;
    record->deep_at = record->deep_at ? record->deep_at : run->started;
    take_use(record, run);
    observations_add_results(seen, run);
    if (run->details.rerun != RERUN_UNOPTIMISED)
        fuzz_findings_take_run(&record->findings, run, log);
    if (run->profile == PROFILE_FUZZ && !run_is_rerun(run) && !run_was_put_off(run))
        record->fuzzed_at = run->started;
    if (run->profile == PROFILE_HUNT && !run_is_rerun(run) && !run_was_put_off(run))
        record->hunted_at = run->started;
    for (size_t i = 0; i < run->result_count; i++)
        record->verified_operations += fmax(result_get_metric(&run->results[i], METRIC_OPERATIONS), 0);
    take_speeds(record, run);
    bool is_scheduled =
        run->details.reason == RUN_REASON_SCHEDULE || run->details.reason == RUN_REASON_DRIVER_CHANGE;
    bool adds_up = run->details.slice ? record->slices.are_wanted
                   : run->details.resumed
                       ? slices_want_resuming(&record->slices)
                       : run->profile == PROFILE_QUICK && run->details.paused && is_scheduled;
    if (adds_up && slices_take(&record->slices, run)) {
        take_last_slice(record, run);
        return true;
    }
    if (run_is_whole(run))
        take_whole_run(record, run, comparisons, log);
    else if (run->profile == PROFILE_QUICK && run_was_put_off(run) && !run->details.paused &&
             !run_is_rerun(run) && (!run->details.partial || run->details.resumed))
        record->slices.are_wanted = true;
    return run_is_whole(run);
}

void device_record_set_stuck_worker(DeviceRecord *record, int64_t pid) {
    record->unsaved |= pid != record->stuck_worker;
    record->stuck_worker = pid;
}

void device_record_forget_faults(DeviceRecord *record) {
    record->closed_by_passes.closed_at = record->closed_by_passes.closed_before_at = record->hung_runs = 0;
    record->unsaved = true;
}

void device_record_excuse_faults(DeviceRecord *record) {
    record->had_fault = false;
    record->unsaved = true;
}

void device_record_doubt_last_run(DeviceRecord *record) {
    record->had_fault |= record->snapshot.faulty.count > 0;
    record->unsaved = true;
}

void device_record_accept_speed(DeviceRecord *record) {
    baselines_accept(&record->baselines);
    recent_speeds_accept(&record->speeds);
    record->unsaved = true;
}

bool device_record_undo_accept_speed(DeviceRecord *record) {
    bool changed = baselines_undo_accept(&record->baselines);
    changed |= recent_speeds_undo_accept(&record->speeds);
    changed |= counters_accept_link(&record->counters, true);
    record->unsaved |= changed;
    return changed;
}

int64_t device_record_excused_seconds(const DeviceRecord *record, int64_t now) {
    return record->excused +
           (record->excused_since && now > record->excused_since ? now - record->excused_since : 0);
}

void device_record_pause_stale_clock(DeviceRecord *record, bool busy_or_paused, int64_t now) {
    if (busy_or_paused == (record->excused_since != 0))
        return;
    record->excused = device_record_excused_seconds(record, now);
    record->excused_since = busy_or_paused ? now : 0;
    record->unsaved = true;
}

const Quarantine *device_record_find_quarantine(const DeviceRecord *record, const char *check) {
    for (size_t i = 0; i < record->quarantine_count; i++)
        if (text_equal(record->quarantines[i].check, check))
            return &record->quarantines[i];
    return NULL;
}

static Quarantine quarantine_of(const char *check, const Device *device, int64_t since) {
    Quarantine quarantine = {.since = since};
    text_copy_line(quarantine.check, sizeof quarantine.check, check);
    memcpy(quarantine.driver, device_driver(device).text, sizeof quarantine.driver);
    return quarantine;
}

bool device_record_note_death(DeviceRecord *record, const char *check, const Device *device, int64_t at) {
    Quarantine death = quarantine_of(check, device, at);
    record->unsaved = true;
    for (Quarantine *first = record->first_deaths; first < record->first_deaths + record->first_death_count;
         first++) {
        if (!text_equal(first->check, death.check))
            continue;
        if (text_equal(first->driver, death.driver) && at - first->since < FIRST_DEATH_SECONDS)
            return true;
        *first = death;
        return false;
    }
    *APPEND(record->first_deaths, record->first_death_count) = death;
    return false;
}

void device_record_quarantine(DeviceRecord *record, const char *check, const Device *device, int64_t now) {
    *APPEND(record->quarantines, record->quarantine_count) = quarantine_of(check, device, now);
    record->unsaved = true;
}

void device_record_lift_quarantines(DeviceRecord *record, const Device *device, const TextList *asked,
                                    LogLines *log) {
    for (size_t i = record->quarantine_count; i-- > 0;) {
        Quarantine *quarantine = &record->quarantines[i];
        bool is_asked = asked && (text_list_has(asked, quarantine->check) ||
                                  text_equal(quarantine->check, QUARANTINE_OPEN));
        if (!is_asked && text_equal(quarantine->driver, device_driver(device).text))
            continue;
        log_lines_add(log, (LogFields){.device = device->id, .check = quarantine->check},
                      "the quarantine of %s on %s is lifted: %s", quarantine->check,
                      device_label(device).text, is_asked ? "it was asked for" : "the driver has changed");
        *quarantine = record->quarantines[--record->quarantine_count];
        record->unsaved = true;
    }
}

void device_record_clear(DeviceRecord *record) {
    free(record->quarantines);
    free(record->first_deaths);
    snapshot_clear(&record->snapshot);
    baselines_clear(&record->baselines);
    latest_results_clear(&record->latest);
    slices_reset(&record->slices, false);
    counters_clear(&record->counters);
    sign_history_clear(&record->signs);
    fuzz_findings_clear(&record->findings);
    *record = (DeviceRecord){0};
}

static json_t *quarantines_to_json(const Quarantine *items, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, fields_to_json(quarantine_fields, &items[i]));
    return list;
}

static Quarantine *quarantines_from_json(const json_t *list, size_t *count) {
    Quarantine *items = NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        fields_from_json(quarantine_fields, json_array_get(list, i), APPEND(items, *count));
    return items;
}

json_t *device_record_quarantines_to_json(const DeviceRecord *record) {
    return quarantines_to_json(record->quarantines, record->quarantine_count);
}

json_t *device_record_to_json(const DeviceRecord *record) {
    json_t *json = fields_to_json(fields, record);
    json_object_update_new(json,
                           json_pack("{so so so}", "quarantines", device_record_quarantines_to_json(record),
                                     "reference", snapshot_to_json(&record->snapshot), "baselines",
                                     baselines_to_json(&record->baselines)));
    json_object_update_new(json, latest_results_to_json(&record->latest));
    json_object_set_new(json, "first_deaths",
                        quarantines_to_json(record->first_deaths, record->first_death_count));
    json_object_update_new(json, json_pack("{so so so so}", "speeds", recent_speeds_to_json(&record->speeds),
                                           "slices", slices_to_json(&record->slices), "counters",
                                           counters_to_json(&record->counters), "log",
                                           sign_history_to_stored(&record->signs)));
    json_object_set_new(json, "findings", fuzz_findings_to_json(&record->findings));
    return json;
}

DeviceRecord device_record_from_json(const json_t *json) {
    DeviceRecord record = {.snapshot = snapshot_from_json(json_object_get(json, "reference")),
                           .baselines = baselines_from_json(json_object_get(json, "baselines")),
                           .latest = latest_results_from_json(json),
                           .speeds = recent_speeds_from_json(json_object_get(json, "speeds")),
                           .slices = slices_from_json(json_object_get(json, "slices")),
                           .counters = counters_from_json(json_object_get(json, "counters")),
                           .signs = sign_history_from_stored(json_object_get(json, "log")),
                           .findings = fuzz_findings_from_json(json_object_get(json, "findings"))};
    fields_from_json(fields, json, &record);
    record.quarantines =
        quarantines_from_json(json_object_get(json, "quarantines"), &record.quarantine_count);
    record.first_deaths =
        quarantines_from_json(json_object_get(json, "first_deaths"), &record.first_death_count);
    return record;
}
