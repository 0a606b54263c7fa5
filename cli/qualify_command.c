#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/daemon_api.h"
#include "cli/event_loop.h"
#include "cli/json_file.h"
#include "cli/progress.h"
#include "cli/qualify_local.h"
#include "cli/qualify_output.h"
#include "cli/report_folder.h"
#include "common/util/duration.h"
#include "common/util/log.h"
#include "runner/qualify/qualification.h"
#include "runner/qualify/reference.h"

#define ROUTE "/api/v1/qualifications"
enum { POLL_US = 250 * 1000, POLL_SLACK_US = 10 * 1000, POLLS_FOR_STORING = 40 };

typedef struct {
    const DaemonApi *api;
    int64_t id;
    size_t steps_told;
    int polls_since_end;
    json_t *record; /* once it has ended */
    bool is_done;
} Wait;

static bool is_running(const json_t *qualification) {
    return text_equal(json_get_text(qualification, "state"), QUALIFY_RUNNING);
}

/* The daemon stores the record a moment after its status shows the end, and never on a full disk. */
static void fetch_record(Wait *wait, json_t *summary) {
    char *route = xasprintf(ROUTE "/%" PRId64, wait->id);
    HttpReply reply;
    Problem ignored;
    if (http_client_get(wait->api->client, route, "cards", &reply, &ignored) && !is_running(reply.json)) {
        wait->record = json_incref(reply.json);
    } else if (++wait->polls_since_end >= POLLS_FOR_STORING) {
        log_warning("the daemon has not stored the record, so it lacks its details; see `gpuvet status`");
        wait->record = json_incref(summary);
    }
    wait->is_done = wait->record || wait->polls_since_end >= POLLS_FOR_STORING;
    json_decref(reply.json);
    free(route);
}

static int on_poll(sd_event_source *timer, uint64_t now, void *context) {
    (void)now;
    Wait *wait = context;
    progress_erase();
    json_t *status = daemon_api_get(wait->api, "/api/v1/status", "devices", NULL),
           *summary = json_object_get(status, "qualification");
    summary = json_get_integer(summary, "id", 0) == wait->id ? summary : NULL;
    if (summary)
        qualify_output_progress(summary, &wait->steps_told);
    wait->is_done = !status;
    if (status && !is_running(summary))
        fetch_record(wait, summary);
    json_decref(status);
    sd_event_source_set_time_relative(timer, POLL_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static json_t *await_record(const DaemonApi *api, sd_event *loop, int64_t id) {
    Wait wait = {.api = api, .id = id};
    sd_event_source *timer;
    if (sd_event_add_time_relative(loop, &timer, CLOCK_MONOTONIC, 0, POLL_SLACK_US, on_poll, &wait) < 0)
        abort(); /* out of memory */
    if (!event_loop_wait(loop, &wait.is_done) && !wait.polls_since_end && !wait.is_done) {
        json_t *answer;
        /* A refusal says that it has ended already. If the request failed otherwise, no end is near. */
        ExitStatus status = daemon_api_post(api, ROUTE, json_pack("{sb}", "stop", true), &answer);
        wait.is_done = status != EXIT_OK && status != EXIT_FAULT;
        json_decref(answer);
    }
    event_loop_finish(loop, &wait.is_done);
    sd_event_source_unref(timer);
    return wait.record;
}

static json_t *make_body(const Options *options, json_t *reference) {
    DurationText duration = duration_format(options->duration_ns);
    return json_pack("{so* so* so* ss* sO*}",                                                   //
                     "devices", daemon_api_text(options->devices.bytes),                        //
                     "checks", options->checks.count ? json_text_list(&options->checks) : NULL, //
                     "note", daemon_api_text(options->note),                                    //
                     "duration", options->duration_ns ? duration.text : NULL,                   //
                     "against", reference);
}

/* Just after a boot the daemon has yet to learn its cards. The setting driver_timeout ends that. */
static void await_start(const DaemonApi *api) {
    for (bool is_starting = true, is_told = false; is_starting; is_told = true) {
        HttpReply reply;
        Problem ignored; /* the request that follows will name it */
        http_client_get(api->client, "/api/v1/status", "devices", &reply, &ignored);
        is_starting = json_get_flag(reply.json, "starting");
        json_decref(reply.json);
        if (is_starting && !is_told)
            log_warning("waiting for the drivers to list their devices");
        if (is_starting)
            usleep(POLL_US);
    }
}

static json_t *qualify_through_daemon(const DaemonApi *api, json_t *reference, ExitStatus *status) {
    await_start(api);
    /* The loop comes first, so that no signal ends the command and leaves the qualification going. */
    sd_event *loop = event_loop_open();
    json_t *answer = NULL, *record = NULL;
    *status =
        loop ? daemon_api_post(api, ROUTE, make_body(api->options, reference), &answer) : EXIT_NO_ANSWER;
    if (*status == EXIT_OK) {
        Text line = {0};
        display_paragraph(&line, (Display){0}, STYLE_PLAIN, 0, json_get_text_or_empty(answer, "message"));
        fputs(line.bytes ? line.bytes : "", stderr);
        free(line.bytes);
        record = await_record(api, loop, json_get_integer(answer, "id", 0));
    }
    /* Exit status 1 means a bad card here, so the daemon's refusal must give another. */
    *status = *status == EXIT_USAGE ? EXIT_USAGE : EXIT_NO_ANSWER;
    json_decref(answer);
    event_loop_close(loop);
    return record;
}

/* A daemon that was named may be another machine's, so this one is never tested in its place. */
static bool wants_daemon(const DaemonApi *api) {
    const char *variable = getenv("GPUVET_URL");
    if (api->options->url || (variable && *variable))
        return true;
    HttpReply reply;
    Problem ignored;
    http_client_get(api->client, "/api/v1/status", "devices", &reply, &ignored);
    json_decref(reply.json);
    return !reply.was_refused;
}

static bool prepare(const Options *options, json_t **reference, Problem *problem) {
    if (options->local && options->url)
        return problem_set(problem, "--local asks no daemon; leave out --url, or --local");
    json_t *record =
        options->against ? json_file_read(options->against, QUALIFY_WHAT_TO_GIVE, problem) : NULL;
    *reference = record ? qualify_reference_read(record, problem) : NULL;
    json_decref(record);
    if (options->against && !*reference)
        return problem_set(problem, "%s: %s", options->against, problem->text);
    return report_folder_make(options->output ? options->output : ".", problem) ||
           problem_set(problem, "%s; name another with --output", problem->text);
}

static ExitStatus qualify(const Options *options, Text *out) {
    Problem problem;
    DaemonApi api = {0};
    json_t *reference = NULL, *record = NULL;
    ExitStatus status = EXIT_USAGE;
    if (!prepare(options, &reference, &problem)) {
        log_error("%s", problem.text);
    } else if (options->local) {
        record = qualify_local(options, reference, &status);
    } else if (daemon_api_open(&api, options)) {
        record = wants_daemon(&api) ? qualify_through_daemon(&api, reference, &status)
                                    : qualify_local(options, reference, &status);
        daemon_api_close(&api);
    }
    if (record)
        status = qualify_output_finish(options, record, out);
    json_decref(record);
    json_decref(reference);
    return status;
}

const Command qualify_command = {
    .name = "qualify",
    .summary = "Say whether this node may take jobs, and write the record",
    .details =
        "All cards take the same steps at the same time: quick, all free memory, transfers, hunt and soak. "
        "Their counters and the kernel's log are watched throughout. It goes through the daemon if one is "
        "running, which then stores the record too.\n"
        "Exit status: 0 if every expected card passed, 1 if one needs an action or is missing, 2 on wrong "
        "usage or without the right token, 3 if a card was not tested to the end or the record could not be "
        "written.",
    .flags =
        (const Flag[]){
            {FLAG_DEVICES, "Which cards. Default: those of the setting 'devices'."},
            {FLAG_DURATION,
             "How long it takes, if quick and memory need at most half of that. Default: 10m."},
            {FLAG_AGAINST, "Hold the speeds, and the number of cards, to this JSON record of a good node."},
            {FLAG_NOTE, "What was repaired. With it, the daemon closes the incidents that were put to the "
                        "test on the cards that pass."},
            {FLAG_OUTPUT, "The folder for the record's JSON and HTML. Default: the current one."},
            {FLAG_CHECK, "Run only these checks, in each step that has them. The record says so."},
            {FLAG_LOCAL, "Ask no daemon. One that is running must be paused first."},
            {FLAG_JSON, "Print the record."},
            DAEMON_API_TOKEN_FLAGS,
            {0},
        },
    .execute = qualify,
};
