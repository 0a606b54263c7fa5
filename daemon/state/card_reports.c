#include "daemon/state/card_reports.h"

#include <stdlib.h>

enum { MOST_DEFERRED = 32 };

static void want_proof(RigDevice *device, const Sign *sign) {
    DeviceRecord *record = &device->record;
    record->wants_proof = record->unsaved = true;
    if (sign->kind == SIGN_PROGRAM)
        return;
    record->wants_deep_proof |= sign->course != SIGN_ENDS && sign_is_of_memory(sign);
    /* What ran before the sign proves nothing. */
    device->has_newer_sign = true;
    slices_reset(&record->slices, *record->busy);
}

static void apply(RigDevice *device, IncidentList *incidents, Sign *sign, const Run *run) {
    const Device *own = &device->identity.device;
    if (sign->kind == SIGN_NOTE ||
        (sign->kind == SIGN_RESET && !incident_list_awaits_reset(incidents, own->id)))
        return;
    Observations seen = {0};
    if (sign->kind != SIGN_PROGRAM)
        observations_add_sign(&seen, own, sign, run);
    incident_list_take(incidents, &seen, &device->passes, &device->record.closed_by_passes);
    observations_clear(&seen);
    if (sign->course != SIGN_GOES_ON)
        want_proof(device, sign);
}

static void apply_all(RigDevice *device, IncidentList *incidents, Signs *signs, const Run *run) {
    for (size_t i = 0; i < signs->count; i++)
        apply(device, incidents, &signs->items[i], run);
    free(signs->items);
    *signs = (Signs){0};
}

void card_reports_take_reading(RigDevice *device, IncidentList *incidents, const SensorReadings *sensors,
                               int64_t now) {
    Signs signs = {0};
    counters_take(&device->record.counters, sensors, false, now, &signs);
    device->record.unsaved |= device->record.counters.read_at == now;
    apply_all(device, incidents, &signs, NULL);
}

bool card_reports_take_line(RigDevice *device, IncidentList *incidents, const LoggedSign *line, int64_t now,
                            LogLines *log) {
    SignHistory *history = &device->record.signs;
    if (line->sequence < history->next_sequence)
        return false;
    history->next_sequence = line->sequence + (line->sequence < INT64_MAX);
    Sign sign = line->sign;
    /* The run that did it has its own result. */
    if (sign.kind == SIGN_PROGRAM && text_equal(sign.process, SIGN_WORKER_NAME))
        sign.kind = SIGN_NOTE;
    /* In a flood, one line a second is logged, and repeated notes are stored once a minute. */
    bool is_first_of_kind = sign_history_add(history, &sign)->count == 1;
    if (sign.kind != SIGN_NOTE || is_first_of_kind || llabs(now - device->sign_stored_at) >= 60) {
        if (is_first_of_kind && (now != device->sign_stored_at || sign.kind == SIGN_FAULT))
            log_lines_add(log, (LogFields){.device = device->identity.device.id, .check = sign.check},
                          "%s: %s", device_label(&device->identity.device).text, sign.message);
        device->record.unsaved = true;
        device->sign_stored_at = now;
    }
    if (!sign_may_be_own_doing(&sign) ||
        (!device->is_running && llabs(now - device->known_crash_at) > SIGN_AFTERMATH_SECONDS))
        apply(device, incidents, &sign, NULL);
    else if (device->is_running && device->deferred.count < MOST_DEFERRED)
        *APPEND(device->deferred.items, device->deferred.count) = sign;
    return true;
}

void card_reports_take_boot(RigDevice *device, IncidentList *incidents, const char *boot, int64_t now) {
    if (sign_history_begin_boot(&device->record.signs, boot)) {
        device->record.unsaved = true;
        apply(device, incidents, &(Sign){SIGN_RESET, .action = ACTION_REBOOT, .at = now}, NULL);
    }
}

void card_reports_begin_run(RigDevice *device) {
    device->is_running = true;
    device->has_newer_sign = false;
}

void card_reports_take_run(RigDevice *device, IncidentList *incidents, const Run *run, bool completes_test) {
    DeviceRecord *record = &device->record;
    device->is_running = false;
    if (run_has_known_crash(run)) {
        device->known_crash_at = run->finished;
        device->deferred.count = 0;
    }
    apply_all(device, incidents, &device->deferred, NULL);
    Signs signs = {0};
    counters_take_run(&record->counters, run, run_is_whole(run) && run_tested_anything(run), &signs);
    apply_all(device, incidents, &signs, run);
    if (device->has_newer_sign && (run->details.slice || run->details.paused))
        slices_reset(&record->slices, run->details.slice);
    /* The schedule gives a sign a quick run only where deep is not allowed. */
    bool is_thorough =
        run->profile == PROFILE_DEEP || run->details.reason == RUN_REASON_SIGN || run->details.slice;
    if (!completes_test || device->has_newer_sign || (record->wants_deep_proof && !is_thorough))
        return;
    record->wants_proof = record->wants_deep_proof = false;
    Observations seen = {0};
    if (!record->had_fault && !record->tested_nothing)
        observations_add_clean_test(&seen, run);
    incident_list_take(incidents, &seen, &device->passes, &record->closed_by_passes);
    observations_clear(&seen);
}
