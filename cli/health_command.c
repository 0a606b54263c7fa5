/* A monitoring plugin: one short line on standard output, whatever happens, and the verdict as exit status.
 */
#include <stdlib.h>
#include <string.h>

#include "cli/daemon_api.h"
#include "common/util/clock.h"
#include "common/util/duration.h"

enum { LONGEST_LINE = 80 };
#define DEFAULT_HEALTH_TIMEOUT_NS (3 * NS_PER_SECOND)

/* Their values are the exit statuses. */
typedef enum { PLUGIN_OK, PLUGIN_WARNING, PLUGIN_CRITICAL, PLUGIN_UNKNOWN, PLUGIN_STATUS_COUNT } PluginStatus;
static const char *const labels[PLUGIN_STATUS_COUNT] = {"OK", "WARNING", "CRITICAL", "UNKNOWN"};

static ExitStatus add_plugin_line(Text *out, PluginStatus status, const char *words) {
    char whole[2 * LONGEST_LINE], line[LONGEST_LINE + 1],
        *joined = xasprintf("%s: %s", labels[status], words);
    text_copy_line(whole, sizeof whole, joined);
    free(joined);
    /* Monitors take what follows a bar for performance data. */
    for (char *bar = whole; (bar = strchr(bar, '|'));)
        *bar = '/';
    bool fits = strlen(whole) <= LONGEST_LINE;
    text_copy_line(line, fits ? sizeof line : sizeof line - strlen("..."), whole);
    text_printf(out, "%s%s\n", line, fits ? "" : "...");
    return (ExitStatus)status;
}

static ExitStatus answer_unknown(const char *problem, Text *out) {
    return add_plugin_line(out, PLUGIN_UNKNOWN, problem);
}

/* Of the device that was tested longest ago, by the daemon's clock; NULL unless that is too long. */
static char *describe_age(const json_t *status, int64_t max_age_ns) {
    const json_t *devices = json_object_get(status, "devices");
    const char *id = NULL;
    int64_t now, tested, oldest = 0;
    if (!max_age_ns || !clock_parse(json_get_text_or_empty(status, "now"), &now))
        return NULL;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (clock_parse(json_get_text_or_empty(device, "last_tested"), &tested) && now - tested > oldest) {
            oldest = now - tested < INT64_MAX / NS_PER_SECOND ? now - tested : INT64_MAX / NS_PER_SECOND;
            id = json_get_text_or_empty(device, "id");
        }
    }
    if (oldest * NS_PER_SECOND <= max_age_ns)
        return NULL;
    return xasprintf("%s was last tested %s ago (--max-age %s)", id,
                     duration_format_rounded(oldest * NS_PER_SECOND).text, duration_format(max_age_ns).text);
}

static ExitStatus answer_from_status(const json_t *status, const Options *options, Text *out) {
    const json_t *health = json_object_get(status, "health");
    PluginStatus verdict = PLUGIN_OK;
    while (verdict < PLUGIN_STATUS_COUNT &&
           strcasecmp(labels[verdict], json_get_text_or_empty(health, "severity")) != 0)
        verdict++;
    if (verdict == PLUGIN_STATUS_COUNT)
        return answer_unknown("the daemon gives no severity, so it is of another release", out);
    char *too_old = verdict == PLUGIN_OK ? describe_age(status, options->max_age_ns) : NULL;
    ExitStatus exit_status = too_old
                                 ? add_plugin_line(out, PLUGIN_WARNING, too_old)
                                 : add_plugin_line(out, verdict, json_get_text_or_empty(health, "summary"));
    free(too_old);
    return exit_status;
}

static ExitStatus check_health(const Options *options, Text *out) {
    DaemonApi api;
    if (!daemon_api_open(&api, options))
        return answer_unknown("the daemon's address or configuration is wrong", out);
    http_client_limit_time(api.client, options->timeout_ns ? options->timeout_ns : DEFAULT_HEALTH_TIMEOUT_NS);
    HttpReply reply;
    Problem with_remedy; /* too long for the line */
    ExitStatus status = http_client_get(api.client, "/api/v1/status", "devices", &reply, &with_remedy)
                            ? answer_from_status(reply.json, options, out)
                            : answer_unknown(reply.cause.text, out);
    json_decref(reply.json);
    daemon_api_close(&api);
    return status;
}

const Command health_command = {
    .name = "health",
    .summary = "Give the rig's health in one line, for monitors and schedulers",
    .details =
        "Missing and failing devices are critical, but a fault that is shown to be the driver's is a "
        "warning. So are stale, untested and slow devices.\n"
        "Exit status: 0 if ok, 1 for a warning, 2 if critical; 3 if unknown, as when the daemon does not "
        "answer or on wrong usage.",
    .flags =
        (const Flag[]){
            {FLAG_MAX_AGE,
             "Warn if a device was last tested longer ago, even if it was busy or paused since."},
            {FLAG_TIMEOUT, "How long the daemon has to answer. Default: 3s."},
            DAEMON_API_READING_FLAGS,
            {0},
        },
    .execute = check_health,
    .refuse = answer_unknown,
};
