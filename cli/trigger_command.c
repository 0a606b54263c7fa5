#include <unistd.h>

#include "cli/history_text.h"
#include "cli/run_text.h"
#include "cli/run_wait.h"
#include "cli/terminal.h"
#include "common/util/duration.h"
#include "common/util/log.h"

#define ROUTE "/api/v1/runs"

static json_t *make_body(const Options *options) {
    DurationText duration = duration_format(options->duration_ns);
    return json_pack("{ss so* so* so* so* ss*}",                                                //
                     "profile", profile_name(options->profile),                                 //
                     "devices", daemon_api_text(options->devices.bytes),                        //
                     "checks", options->checks.count ? json_text_list(&options->checks) : NULL, //
                     "seed", options->has_seed ? json_hex(options->seed) : NULL,                //
                     "force", options->force ? json_true() : NULL,                              //
                     "duration", options->duration_ns ? duration.text : NULL);
}

static ExitStatus print_runs(const Options *options, json_t *runs, bool complete, Text *out) {
    MultiRun multi = {0};
    for (size_t i = 0; i < json_array_size(runs); i++) {
        Run *run = run_from_json(json_array_get(runs, i));
        if (run)
            *APPEND(multi.runs, multi.run_count) = run;
    }
    if (multi.run_count < json_array_size(runs)) {
        log_error("the daemon gave a run that this gpuvet cannot read; use the same release for both");
        complete = false;
    }
    if (options->json)
        terminal_add_json(out, json_pack("{sO}", "runs", runs));
    else
        run_text_add(out, terminal_display(STDOUT_FILENO), &multi, 0);
    for (size_t i = 0; !options->json && i < multi.run_count; i++)
        if (run_worst_fault(multi.runs[i]))
            history_text_fault_ids(out, terminal_display(STDOUT_FILENO), multi.runs[i]);
    ExitStatus status = multi_run_exit_status(&multi);
    multi_run_clear(&multi);
    return status == EXIT_OK && !complete ? EXIT_NO_ANSWER : status;
}

static ExitStatus trigger_and_wait(const DaemonApi *api, Text *out) {
    const Options *options = api->options;
    int64_t mark;
    if (!run_wait_newest_id(api, &mark))
        return EXIT_NO_ANSWER;
    json_t *answer, *runs = json_array();
    ExitStatus status = daemon_api_post(api, ROUTE, make_body(options), &answer);
    if (status == EXIT_OK) {
        bool complete = run_wait(api, answer, mark, options->timeout_ns, runs);
        status = print_runs(options, runs, complete, out);
    } else {
        daemon_api_add_answer(options, answer, NULL, out);
        /* Exit status 1 means a fault here, so the daemon's refusal must give another. */
        status = status == EXIT_FAULT ? EXIT_NO_ANSWER : status;
    }
    json_decref(runs);
    json_decref(answer);
    return status;
}

static ExitStatus trigger(const Options *options, Text *out) {
    if (options->timeout_ns && !options->wait) {
        log_error("--timeout limits the wait; add --wait, or leave it out");
        return EXIT_USAGE;
    }
    if (!options->wait)
        return daemon_api_change(options, ROUTE, make_body(options), NULL, out);
    DaemonApi api;
    if (!daemon_api_open(&api, options))
        return EXIT_USAGE;
    ExitStatus status = trigger_and_wait(&api, out);
    daemon_api_close(&api);
    return status;
}

const Command trigger_command = {
    .name = "trigger",
    .summary = "Have the daemon test devices now",
    .details = "The runs are stored and count towards the devices' states. Ending a wait leaves them "
               "queued.\n" DAEMON_API_EXIT_STATUSES
               " With --wait it is that of `gpuvet run`, or 3 if a run never came and no other has a fault.",
    .flags =
        (const Flag[]){
            {FLAG_DEVICES, "Which of the daemon's devices. Default: all."},
            {FLAG_CHECK, "Run only these: a name, a family or a glob such as 'offset.*'. May be repeated."},
            {FLAG_PROFILE, "quick, deep, soak, hunt or fuzz. Default: quick."},
            {FLAG_DURATION, "How long soak, hunt or fuzz lasts."},
            {FLAG_SEED, "Decimal or 0x. Default: a fresh one."},
            {FLAG_FORCE,
             "Test at full speed even beside another process, which that may slow or starve of memory."},
            {FLAG_WAIT, "Wait for the runs, and print them as `gpuvet run` does."},
            {FLAG_TIMEOUT, "Stop waiting after this long. Default: never."},
            DAEMON_API_CHANGING_FLAGS,
            {0},
        },
    .execute = trigger,
};
