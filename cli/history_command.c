#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/daemon_api.h"
#include "cli/history_text.h"
#include "cli/terminal.h"
#include "common/util/log.h"

enum { DEFAULT_LIMIT = 20 };

typedef void ListPrinter(Text *out, Display display, const json_t *json, const json_t *devices);

/* The API filters by one id. */
static ExitStatus add_device(const DaemonApi *api, const char *selector, Text *route) {
    if (!selector || strcasecmp(selector, "all") == 0)
        return EXIT_OK;
    TextList ids = {0};
    ExitStatus status = daemon_api_select_devices(api, selector, &ids);
    if (status != EXIT_OK)
        return status;
    size_t matches = ids.count;
    if (matches > 1)
        log_error("'%.60s' matches %zu devices; name one, such as %s, or leave --devices out", selector,
                  matches, ids.items[0]);
    else
        daemon_api_add_parameter(route, "device", ids.items[0]);
    text_list_clear(&ids);
    return matches > 1 ? EXIT_USAGE : EXIT_OK;
}

static void add_text(const DaemonApi *api, ListPrinter *print, const json_t *json, Text *out) {
    json_t *status = daemon_api_get(api, "/api/v1/status", "devices", NULL);
    print(out, terminal_display(STDOUT_FILENO), json, json_object_get(status, "devices"));
    json_decref(status);
}

static void add_page(const DaemonApi *api, Text *out, const char *name, ListPrinter *print,
                     const json_t *rows, int64_t limit) {
    size_t count = json_array_size(rows);
    if (!count) {
        text_printf(out, "There are no such %s.\n", name);
        return;
    }
    add_text(api, print, rows, out);
    if ((int64_t)count == limit)
        text_printf(out, "\nFor older %s, add --before %" PRId64 ".\n", name,
                    json_get_integer(json_array_get(rows, count - 1), "id", 0));
}

static ExitStatus show_list(const DaemonApi *api, const char *name, ListPrinter *print, Text *out) {
    const Options *options = api->options;
    int64_t limit = options->limit ? options->limit : DEFAULT_LIMIT;
    Text route = {0};
    text_printf(&route, "/api/v1/%s?limit=%" PRId64, name, limit);
    if (options->before)
        text_printf(&route, "&before=%" PRId64, options->before);
    daemon_api_add_parameter(&route, "outcome", options->outcome);
    daemon_api_add_parameter(&route, "state", options->state);
    ExitStatus status = add_device(api, options->devices.bytes, &route);
    json_t *answer = status == EXIT_OK ? daemon_api_get(api, route.bytes, name, &status) : NULL;
    if (answer && options->json)
        terminal_add_json(out, json_incref(answer));
    else if (answer)
        add_page(api, out, name, print, json_object_get(answer, name), limit);
    json_decref(answer);
    free(route.bytes);
    return status;
}

static ExitStatus show_one(const DaemonApi *api, const char *list, int64_t id, const char *expected_array,
                           ListPrinter *print, Text *out) {
    ExitStatus status = EXIT_OK;
    char *route = xasprintf("/api/v1/%s/%" PRId64, list, id);
    json_t *answer = daemon_api_get(api, route, expected_array, &status);
    if (answer && api->options->json)
        terminal_add_json(out, json_incref(answer));
    else if (answer)
        add_text(api, print, answer, out);
    json_decref(answer);
    free(route);
    return status;
}

/* NULL if the flags fit together. */
static const char *find_conflict(const Options *options) {
    if ((options->run > 0) + (options->incident > 0) + options->incidents + options->comparisons > 1)
        return "give only one of a run, --incident, --incidents and --comparisons";
    bool filtered = options->devices.bytes || options->limit || options->before || options->outcome;
    if ((options->run || options->incident) && filtered)
        return "a single run or incident takes no --devices, --outcome, --limit or --before; leave it out";
    if (options->outcome && (options->incidents || options->comparisons))
        return "--outcome chooses among runs; leave it out";
    if (options->state && !options->incidents)
        return "--state chooses among incidents; add --incidents";
    return NULL;
}

static ExitStatus show(const DaemonApi *api, Text *out) {
    const Options *options = api->options;
    if (options->run)
        return show_one(api, "runs", options->run, "results", history_text_run, out);
    if (options->incident)
        return show_one(api, "incidents", options->incident, "faults", history_text_incident, out);
    if (options->incidents)
        return show_list(api, "incidents", history_text_incidents, out);
    if (options->comparisons)
        return show_list(api, "comparisons", history_text_comparisons, out);
    return show_list(api, "runs", history_text_runs, out);
}

static ExitStatus show_history(const Options *options, Text *out) {
    const char *conflict = find_conflict(options);
    if (conflict)
        log_error("%s", conflict);
    DaemonApi api;
    if (conflict || !daemon_api_open(&api, options))
        return EXIT_USAGE;
    ExitStatus status = show(&api, out);
    daemon_api_close(&api);
    return status;
}

const Command history_command = {
    .name = "history",
    .summary = "Show stored runs, incidents and driver changes",
    .details = "Lists are newest first.\nExit status: 0 if the daemon answered, whatever the outcomes; 1 if "
               "there is no such run or incident; 2 on wrong usage; 3 if it did not answer.",
    .operand_count = 1,
    .flags =
        (const Flag[]){
            {FLAG_RUN, "Show this run with its results, instead of the list of runs."},
            {FLAG_INCIDENTS, "List incidents instead."},
            {FLAG_INCIDENT, "Show this incident with its faults instead."},
            {FLAG_COMPARISONS, "List what each new driver or kernel changed instead."},
            {FLAG_DEVICES, "Only one device's: its id, slot or name."},
            {FLAG_OUTCOME, "Only runs with this outcome, such as fail."},
            {FLAG_STATE, "Only open, or only closed, incidents."},
            {FLAG_LIMIT, "At most this many, up to 1000. Default: 20."},
            {FLAG_BEFORE, "Only those with a lower number, for the next page."},
            DAEMON_API_READING_FLAGS,
            {FLAG_JSON, "Print the daemon's answer."},
            {0},
        },
    .execute = show_history,
};
