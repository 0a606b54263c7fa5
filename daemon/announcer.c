#include "daemon/announcer.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "common/clock.h"
#include "common/duration.h"
#include "common/log.h"
#include "daemon/standing.h"
#include "daemon/status.h"

static TextList list_warnings(const Rig *rig, int64_t now) {
    TextList warnings = {0};
    /* That explanation covers broken drivers too, and only a complete survey tells if it is needed. */
    if (rig->no_device)
        text_list_add(&warnings, rig->no_device);
    for (size_t i = 0; rig->surveyed && !rig->no_device && i < rig->driver_problems.count; i++)
        text_list_add(&warnings, rig->driver_problems.items[i]);
    if (*rig->storage.text)
        text_list_add(&warnings, rig->storage.text);

    if (rig->set_aside)
        *APPEND(warnings.items, warnings.count) = status_describe_set_aside(rig);

    /* Every other state comes with a run, which has its own line. */
    size_t count;
    Standing *list = standing_list(rig, now, &count);
    for (const Standing *each = list; each < list + count; each++)
        if (!each->known || each->known->presence == PRESENCE_ABSENT || each->verdict.state == STATE_STALE)
            *APPEND(warnings.items, warnings.count) =
                xasprintf("%s is %s: %s", each->device->id, verdict_state_name(each->verdict.state),
                          each->verdict.reason);
    free(list);
    return warnings;
}

void announcer_update(Announcer *announcer, Rig *rig) {
    for (size_t i = 0; i < rig->journal.news.count; i++)
        log_info("%s", rig->journal.news.items[i]);
    text_list_clear(&rig->journal.news);

    int64_t now = clock_wall_seconds();
    TextList warnings = list_warnings(rig, now);
    for (size_t i = 0; i < warnings.count; i++)
        if (!text_list_has(&announcer->warnings, warnings.items[i]))
            log_warning("%s", warnings.items[i]);

    Verdict verdict = standing_of_rig(rig, now);
    char *status = xasprintf("STATUS=%s: %s", verdict_state_name(verdict.state), verdict.reason);
    if (!text_equal(status, announcer->status))
        sd_notify(0, status);
    announcer_clear(announcer);
    *announcer = (Announcer){warnings, status};
}

void announcer_take_run(Rig *rig, Run *run) {
    const RigDevice *device = rig_find(rig, run->device.id);
    bool is_rerun = run_is_rerun(run);
    Moment now = moment_now();
    rig_apply_run(rig, run, now);
    if (is_rerun)
        return;
    const Run *last = device->last_run;
    const char *interruption = json_get_text(last->details, "interrupted");
    Verdict verdict = standing_of_device(rig, device, now.wall);
    if (run_was_put_off(last))
        log_info("a %s run on %s is put off: %s", profile_name(last->profile), last->device.id,
                 interruption ? interruption : device->dossier.busy);
    else
        (verdict_is_healthy(verdict.state) ? log_info : log_warning)(
            "%s is %s after a %s run of %s: %s", last->device.id, verdict_state_name(verdict.state),
            profile_name(last->profile), duration_format_rounded(last->wall_ns).text, verdict.reason);
}

void announcer_clear(Announcer *announcer) {
    text_list_clear(&announcer->warnings);
    free(announcer->status);
    announcer->status = NULL;
}
