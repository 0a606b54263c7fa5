#include "daemon/health/rig_verdict.h"

#include <inttypes.h>
#include <stdlib.h>

static Verdict sum_up(const Rig *rig, const DeviceVerdict *list, size_t count) {
    if (!count)
        return verdict_new(STATE_UNTESTED, "%s",
                           rig->no_device ? rig->no_device
                           : holds_find(&rig->holds, NULL)
                               ? "the rig is paused, and has yet to look for devices"
                               : "the drivers are listing their devices");
    const Verdict *worst = &list->verdict;
    const char *state = verdict_state_name(worst->state);
    size_t alike = 1;
    while (alike < count && list[alike].verdict.state == worst->state)
        alike++;
    DeviceLabel label = device_label(list->device);
    char *all_ok = device_verdicts_describe_ok(list, count);
    Verdict verdict = count == 1 ? verdict_new(worst->state, "%s is %s: %s", label.text, state, worst->reason)
                      : worst->state == STATE_OK
                          ? verdict_new(STATE_OK, "%s", all_ok)
                          : verdict_new(worst->state, "%zu of %zu devices %s %s; %s: %s", alike, count,
                                        alike == 1 ? "is" : "are", state, label.text, worst->reason);
    free(all_ok);
    verdict.incident = worst->incident;
    return verdict;
}

Verdict rig_verdict(const Rig *rig, int64_t now) {
    size_t count;
    DeviceVerdict *list = device_verdicts_list(rig, now, &count);
    Verdict verdict = sum_up(rig, list, count);
    int64_t expected = rig->config->expected_gpus,
            gpus = expected ? device_verdicts_count_gpus(list, count) : 0;
    if (gpus < expected && verdict.state > STATE_MISSING && (rig->discovered || count))
        verdict = verdict_new(STATE_MISSING,
                              "expected_gpus is %" PRId64 ", but only %" PRId64
                              " %s been seen; check the cards' seating and power",
                              expected, gpus, gpus == 1 ? "has" : "have");
    else if (rig->lost.at && verdict.state >= STATE_UNTESTED)
        verdict = verdict_new(STATE_UNTESTED,
                              "records were lost: %s; run 'gpuvet acknowledge' once you have looked into it",
                              rig->lost.reason);
    /* The device with the worst state need not be the most urgent one. */
    Health health = health_of_rig(rig, list, count);
    verdict.severity = health.severity;
    verdict.next = health.next;
    free(list);
    return verdict;
}
