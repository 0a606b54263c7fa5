#include "daemon/notify/log_changes.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "common/util/duration.h"
#include "daemon/health/rig_verdict.h"

static void warn_of_rig(LogLines *warnings, const char *text) {
    if (text && *text)
        log_lines_warn(warnings, (LogFields){0}, "%s", text);
}

static LogLines list_warnings(const Rig *rig, int64_t now) {
    LogLines warnings = {0};
    warn_of_rig(&warnings, rig->no_device);
    /* `no_device` names the broken drivers too, and only a complete discovery tells whether it is set. */
    for (size_t i = 0; rig->discovered && !rig->no_device && i < rig->driver_problems.count; i++)
        warn_of_rig(&warnings, rig->driver_problems.items[i]);
    warn_of_rig(&warnings, rig->storage.text);
    warn_of_rig(&warnings, rig->set_aside);
    warn_of_rig(&warnings, rig->log_problem.text);
    warn_of_rig(&warnings, rig->reading_problem.text);
    warn_of_rig(&warnings, rig->selector_problem.text);
    if (rig->lost.at)
        log_lines_warn(&warnings, (LogFields){0}, "records were lost: %s", rig->lost.reason);

    /* Every other state comes with a run, which has its own line. */
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, now, &count);
    for (const DeviceVerdict *each = list; each < list + count; each++)
        if (!each->known || each->known->presence == PRESENCE_ABSENT || each->verdict.state == STATE_STALE)
            log_lines_warn(&warnings, (LogFields){.device = each->device->id}, "%s is %s: %s",
                           device_label(each->device).text, verdict_state_name(each->verdict.state),
                           each->verdict.reason);
    free(list);
    return warnings;
}

void log_changes(LoggedState *logged, Rig *rig) {
    log_lines_write(&rig->log, NULL);
    log_lines_clear(&rig->log);

    int64_t now = clock_wall_seconds();
    LogLines warnings = list_warnings(rig, now);
    log_lines_write(&warnings, &logged->warnings);

    Verdict verdict = rig_verdict(rig, now);
    char *status = xasprintf("STATUS=%s: %s", verdict_state_name(verdict.state), verdict.reason);
    if (!text_equal(status, logged->status))
        sd_notify(0, status);
    log_changes_clear(logged);
    *logged = (LoggedState){warnings, status};
}

void log_changes_run(const Rig *rig, const Run *run) {
    if (run_is_rerun(run))
        return;
    const char *id = run->device.id;
    const RigDevice *device = rig_find(rig, id);
    DeviceLabel label = device_label(&device->identity.device);
    LogLines lines = {0};
    for (const Result *result = run->results; result < run->results + run->result_count; result++)
        if (result_is_new_fault(result))
            log_lines_warn(&lines, (LogFields){.device = id, .check = result->check, .run = run->id},
                           "%s: %s in %s: %s", label.text, outcome_name(result->outcome), result->check,
                           result->message ? result->message : "no message");
    Verdict verdict = verdict_of_device(rig, device, clock_wall_seconds());
    LogFields fields = {.device = id, .run = run->id};
    if (run->details.slice && run_was_put_off(run))
        log_lines_add(&lines, fields, "a slice on %s has run %zu check%s: %s", label.text,
                      run->result_count - (size_t)run->counts.outcomes[OUTCOME_BUSY],
                      text_plural(run->result_count - (size_t)run->counts.outcomes[OUTCOME_BUSY]),
                      run->details.interrupted);
    else if (run_was_put_off(run))
        log_lines_add(&lines, fields, "a %s run on %s is put off: %s", profile_name(run->profile), label.text,
                      *run->details.interrupted ? run->details.interrupted : device->record.busy);
    else
        (verdict_is_healthy(verdict.state) ? log_lines_add : log_lines_warn)(
            &lines, fields, "%s is %s after a %s run of %s: %s", label.text,
            verdict_state_name(verdict.state), profile_name(run->profile),
            duration_format_rounded(run->wall_ns).text, verdict.reason);
    log_lines_write(&lines, NULL);
    log_lines_clear(&lines);
}

void log_changes_clear(LoggedState *logged) {
    log_lines_clear(&logged->warnings);
    free(logged->status);
    logged->status = NULL;
}
