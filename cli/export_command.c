#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/daemon_api.h"
#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "runner/run/check_list.h"

static void add_list(Text *route, const char *name, const TextList *list) {
    Text joined = {0};
    for (size_t i = 0; i < list->count; i++)
        text_printf(&joined, "%s%s", i ? "," : "", list->items[i]);
    daemon_api_add_parameter(route, name, joined.bytes);
    free(joined.bytes);
}

/* A duration counts back from now. Any other text is passed to the daemon to check. */
static bool add_time(Text *route, const char *name, const char *value) {
    int64_t ago_ns;
    Problem problem;
    if (value && duration_parse(value, &ago_ns, &problem)) {
        daemon_api_add_parameter(route, name,
                                 clock_format(clock_wall_seconds() - ago_ns / NS_PER_SECOND).text);
        return true;
    }
    if (value && isdigit((unsigned char)*value) && !strchr(value, '-')) {
        log_error("--%s: %s, or a day such as 2026-12-25", name, problem.text);
        return false;
    }
    daemon_api_add_parameter(route, name, value);
    return true;
}

static ExitStatus add_devices(const DaemonApi *api, const char *selector, Text *route) {
    if (!selector || strcasecmp(selector, "all") == 0)
        return EXIT_OK;
    TextList ids = {0};
    ExitStatus status = daemon_api_select_devices(api, selector, &ids);
    add_list(route, "device", &ids);
    text_list_clear(&ids);
    return status;
}

static bool is_in_catalogue(const json_t *catalogue, char *glob) {
    TextList found = {0};
    Problem ignored;
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++)
        check_list_select(catalogue, profile, &(TextList){&glob, 1}, &found, &ignored);
    bool any = found.count;
    text_list_clear(&found);
    return any;
}

/* A misspelt name would give an empty file, and no hint why. */
static ExitStatus add_checks(const DaemonApi *api, const TextList *globs, Text *route) {
    ExitStatus status = EXIT_OK;
    json_t *answer = globs->count ? daemon_api_get(api, "/api/v1/checks", "checks", &status) : NULL;
    for (size_t i = 0; status == EXIT_OK && i < globs->count; i++)
        if (!is_in_catalogue(json_object_get(answer, "checks"), globs->items[i]) &&
            !daemon_api_has_history(api, "check", globs->items[i])) {
            log_error("no check matches '%.60s'; `gpuvet checks` lists them", globs->items[i]);
            status = EXIT_USAGE;
        }
    add_list(route, "check", globs);
    json_decref(answer);
    return status;
}

static ExitStatus download(const DaemonApi *api, bool as_json) {
    const Options *options = api->options;
    Text route = {0};
    text_add(&route, as_json ? "/api/v1/export.json" : "/api/v1/export.csv");
    bool has_times = add_time(&route, "from", options->from) && add_time(&route, "to", options->to);
    ExitStatus status = has_times ? add_devices(api, options->devices.bytes, &route) : EXIT_USAGE;
    if (status == EXIT_OK)
        status = add_checks(api, &options->checks, &route);
    if (status == EXIT_OK)
        status = daemon_api_download(api, route.bytes, as_json ? "application/json" : "text/csv", stdout);
    if (status == EXIT_OK && fflush(stdout) != 0) {
        log_error("cannot write the output: %s; send it somewhere else", strerror(errno));
        status = EXIT_NO_ANSWER;
    }
    free(route.bytes);
    return status;
}

static ExitStatus export_history(const Options *options, Text *out) {
    (void)out; /* a year would not fit in memory */
    const char *format = options->format ? options->format : "csv";
    bool as_json = strcasecmp(format, "json") == 0;
    if (!as_json && strcasecmp(format, "csv") != 0) {
        log_error("--format: there is no format '%.60s'; choose from: csv, json", format);
        return EXIT_USAGE;
    }
    DaemonApi api;
    if (!daemon_api_open(&api, options))
        return EXIT_USAGE;
    ExitStatus status = download(&api, as_json);
    daemon_api_close(&api);
    return status;
}

const Command export_command = {
    .name = "export",
    .summary = "Print the stored history as CSV or JSON",
    .details = "It has a row for each result that is kept, and for older time a row for each day, check and "
               "profile.\n"
               "Exit status: 0 if all of it was written, 2 on wrong usage, 3 if the daemon did not answer or "
               "the output is incomplete.",
    .flags =
        (const Flag[]){
            {FLAG_FORMAT, "csv or json. Default: csv."},
            {FLAG_DEVICES, "Only these devices. Default: all, forgotten ones too."},
            {FLAG_CHECK, "Only these: a name, a family or a glob such as 'offset.*'. May be repeated."},
            {FLAG_FROM,
             "From this day or time, as 2026-12-25 or 2026-12-25T10:15:00Z; or this long ago, as 7d."},
            {FLAG_TO, "Up to and including this day or time, in the same forms."},
            DAEMON_API_READING_FLAGS,
            {0},
        },
    .execute = export_history,
};
