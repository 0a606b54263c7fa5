#include "daemon/announcer.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "common/clock.h"
#include "common/duration.h"
#include "common/log.h"

static TextList list_warnings(const Rig *rig, int64_t now) {
    TextList warnings = {0};
    /* That explanation covers broken drivers too, and only a complete survey tells if it is needed. */
    if (rig->no_device)
        text_list_add(&warnings, rig->no_device);
    for (size_t i = 0; rig->surveyed && !rig->no_device && i < rig->driver_problems.count; i++)
        text_list_add(&warnings, rig->driver_problems.items[i]);
    if (*rig->storage.text)
        text_list_add(&warnings, rig->storage.text);

    /* Every other state comes with a run, which has its own line. */
    for (size_t i = 0; i < rig->device_count; i++) {
        const RigDevice *device = &rig->devices[i];
        Verdict verdict = rig_device_verdict(rig, device, now);
        if (device->selected && (device->presence == PRESENCE_ABSENT || verdict.state == STATE_STALE))
            *APPEND(warnings.items, warnings.count) =
                xasprintf("%s is %s: %s", device->history.sighting.device.id,
                          verdict_state_name(verdict.state), verdict.reason);
    }
    return warnings;
}

void announcer_update(Announcer *announcer, const Rig *rig) {
    int64_t now = clock_wall_seconds();
    TextList warnings = list_warnings(rig, now);
    for (size_t i = 0; i < warnings.count; i++)
        if (!text_list_has(&announcer->warnings, warnings.items[i]))
            log_warning("%s", warnings.items[i]);

    Verdict verdict = rig_verdict(rig, now);
    char *status = xasprintf("STATUS=%s: %s", verdict_state_name(verdict.state), verdict.reason);
    if (!text_equal(status, announcer->status))
        sd_notify(0, status);
    announcer_clear(announcer);
    *announcer = (Announcer){warnings, status};
}

void announcer_log_run(const Rig *rig, const RigDevice *device) {
    const Run *run = device->history.last_run;
    Verdict verdict = rig_device_verdict(rig, device, clock_wall_seconds());
    (verdict_is_healthy(verdict.state) ? log_info : log_warning)(
        "%s is %s after a %s run of %s: %s", run->device.id, verdict_state_name(verdict.state),
        profile_name(run->profile), duration_format_rounded(run->wall_ns).text, verdict.reason);
}

void announcer_clear(Announcer *announcer) {
    text_list_clear(&announcer->warnings);
    free(announcer->status);
    announcer->status = NULL;
}
