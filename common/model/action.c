#include "common/model/action.h"

#include <inttypes.h>
#include <stdio.h>

const char *const action_names[ACTION_COUNT] = {
    "none", "wait", "report_driver_bug", "check_cooling", "reset", "reboot", "reseat", "replace"};

static const char *const usual_advice[ACTION_COUNT] = {
    [ACTION_NONE] = "",
    [ACTION_WAIT] = "Wait for the next runs.",
    [ACTION_REPORT_DRIVER_BUG] =
        ("Send this report to the driver's vendor. Then change the driver, or accept "
         "the fault as a known defect."),
    [ACTION_CHECK_COOLING] = "Check the card's fans, airflow and power supply.",
    [ACTION_RESET] = "Stop the card's jobs and reset it.",
    [ACTION_REBOOT] = "Reboot the machine.",
    [ACTION_RESEAT] = "Power the machine off, and reseat the card and its power cables.",
    [ACTION_REPLACE] = "Take the card out of service, and send this report with its return.",
};

const char *severity_name(Severity severity) {
    static const char *const names[] = {"ok", "warning", "unknown", "critical"};
    return names[severity];
}

void next_step_advise(NextStep *step, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step->advice, sizeof step->advice, format, arguments);
    va_end(arguments);
}

void next_step_command(NextStep *step, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step->command, sizeof step->command, format, arguments);
    va_end(arguments);
}

NextStep next_step(Action action, const Device *device, int64_t incident) {
    bool is_nvidia = text_equal(device->platform_key, "nvidia") && *device->pci;
    NextStep step = {.action = action == ACTION_RESET && !*device->pci ? ACTION_REBOOT : action};
    next_step_advise(&step, "%s", usual_advice[step.action]);
    switch (step.action) {
    case ACTION_REPORT_DRIVER_BUG:
    case ACTION_REPLACE:
        if (incident)
            next_step_command(&step, "gpuvet report --incident %" PRId64, incident);
        else
            next_step_command(&step, "gpuvet report --devices %s", device->id);
        break;
    case ACTION_CHECK_COOLING:
        next_step_command(&step,
                          is_nvidia ? "nvidia-smi -q -d TEMPERATURE,POWER,PERFORMANCE -i %s" : "sensors%.0s",
                          device->pci);
        break;
    case ACTION_RESET:
        next_step_command(&step,
                          is_nvidia ? "sudo nvidia-smi --gpu-reset -i %s"
                                    : "echo 1 | sudo tee /sys/bus/pci/devices/%s/reset",
                          device->pci);
        break;
    case ACTION_REBOOT:
        next_step_command(&step, "sudo systemctl reboot");
        break;
    case ACTION_RESEAT:
        next_step_command(&step, "sudo systemctl poweroff");
        break;
    default:
        break;
    }
    return step;
}

json_t *next_step_to_json(const NextStep *step) {
    return json_pack("{ss so so}", "action", action_names[step->action], "advice",
                     json_text_or_null(step->advice), "command", json_text_or_null(step->command));
}
