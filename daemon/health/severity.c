#include "daemon/health/severity.h"

#include <inttypes.h>
#include <stdlib.h>

PRINTF_LIKE(3, 4) static Health health_new(Severity severity, NextStep next, const char *format, ...) {
    Health health = {.severity = severity, .next = next};
    va_list arguments;
    va_start(arguments, format);
    char *words = xvasprintf(format, arguments);
    va_end(arguments);
    char *summary =
        next.action > ACTION_WAIT ? xasprintf("%s: %s", action_names[next.action], words) : xstrdup(words);
    text_copy_line(health.summary, sizeof health.summary, summary);
    free(summary);
    free(words);
    return health;
}

static NextStep wait_for(const char *advice, const char *command) {
    NextStep step = {.action = ACTION_WAIT};
    next_step_advise(&step, "%s", advice);
    next_step_command(&step, "%s", command);
    return step;
}

static Health of_worst_device(const DeviceVerdict *list, size_t count) {
    const DeviceVerdict *worst = list;
    size_t alike = 1;
    for (const DeviceVerdict *each = list + 1; each < list + count; each++) {
        alike = each->verdict.severity > worst->verdict.severity
                    ? 1
                    : alike + (each->verdict.severity == worst->verdict.severity);
        worst = each->verdict.severity > worst->verdict.severity ? each : worst;
    }
    const Verdict *verdict = &worst->verdict;
    if (count > 1 && verdict->severity == SEVERITY_OK) {
        char *all_ok = device_verdicts_describe_ok(list, count);
        Health health = health_new(SEVERITY_OK, verdict->next, "%s", all_ok);
        free(all_ok);
        return health;
    }
    char *others = alike > 1 ? xasprintf("%zu devices; ", alike) : xstrdup("");
    Health health =
        health_new(verdict->severity, verdict->next, "%s%s %s: %s", others, device_label(worst->device).text,
                   verdict_state_name(verdict->state), verdict->summary);
    free(others);
    return health;
}

/* After a reboot a card's old verdict stands until its driver answers, though the card may be gone. */
static bool awaits_drivers(const Rig *rig, const DeviceVerdict *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (list[i].known && list[i].known->presence == PRESENCE_UNKNOWN)
            return true;
    return !count && !rig->discovered;
}

Health health_of_rig(const Rig *rig, const DeviceVerdict *list, size_t count) {
    Health health =
        count
            ? of_worst_device(list, count)
            : health_new(SEVERITY_WARNING,
                         wait_for("Testing begins once a driver lists a selected device.", "gpuvet devices"),
                         "untested: there is no device to test");
    int64_t expected = rig->config->expected_gpus,
            gpus = expected ? device_verdicts_count_gpus(list, count) : 0;
    if (health.severity == SEVERITY_CRITICAL)
        return health;
    if (gpus < expected && rig->discovered)
        return health_new(SEVERITY_CRITICAL, next_step(ACTION_RESEAT, &(Device){0}, 0),
                          "missing: %" PRId64 " of %" PRId64 " expected GPUs", expected - gpus, expected);
    if (rig->lost.at)
        return health_new(
            SEVERITY_UNKNOWN,
            wait_for("Find out what was lost, and then acknowledge the loss.", "gpuvet acknowledge"),
            "records were lost: %s", rig->lost.reason);
    if (rig_is_qualifying(rig))
        return health_new(SEVERITY_UNKNOWN, wait_for("Wait for the qualification to end.", ""),
                          "the rig is being qualified");
    if (gpus < expected || awaits_drivers(rig, list, count))
        return health_new(SEVERITY_UNKNOWN, wait_for("Wait for the drivers to list their devices.", ""), "%s",
                          holds_find(&rig->holds, NULL)
                              ? "paused since the daemon started, before any driver was asked"
                              : "the drivers are listing their devices");
    return health;
}
