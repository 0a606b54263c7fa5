#include "cli/qualify_local.h"

#include <stdlib.h>

#include "cli/device_selection.h"
#include "cli/event_loop.h"
#include "cli/local_checks.h"
#include "cli/qualify_output.h"
#include "common/util/log.h"
#include "common/util/random.h"
#include "runner/qualify/monitor.h"
#include "runner/run/runner.h"

enum { REDRAW_US = 250 * 1000, REDRAW_SLACK_US = 10 * 1000 };

typedef struct Session Session;

typedef struct {
    Session *session;
    const Device *device;
    Runner *runner; /* or NULL */
} Member;

struct Session {
    sd_event *loop;
    Qualification *qualification;
    RunRequest request; /* what all runs share */
    Member *members;
    size_t member_count, steps_told;
    bool is_over;
};

static RunCallback on_run;

static void advance(void *context) {
    Session *session = context;
    qualification_advance(session->qualification, moment_now());
    session->is_over = qualification_is_over(session->qualification);
    for (Member *each = session->members; each < session->members + session->member_count; each++) {
        QualifyRun run;
        if (!qualification_next_run(session->qualification, each->device->id, &run))
            continue;
        RunRequest request = session->request;
        request.device = each->device;
        request.profile = run.profile;
        request.seed = run.seed;
        request.checks = &run.checks;
        request.duration_ns = run.duration_ns;
        request.repeats = run.repeats;
        request.takes_all_memory = run.takes_all_memory;
        each->runner = runner_open(session->loop, &request, on_run, each);
        text_list_clear(&run.checks);
    }
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    Member *member = context;
    Qualification *qualification = member->session->qualification;
    runner_close(member->runner);
    member->runner = NULL;
    if (stuck_worker)
        qualification_drop_card(qualification, member->device, ACTION_REBOOT, QUALIFY_STUCK_WORKER);
    qualification_take_run(qualification, run, moment_now());
    run_free(run);
    advance(member->session);
}

static int on_redraw(sd_event_source *timer, uint64_t now, void *context) {
    (void)now;
    Session *session = context;
    json_t *summary = qualification_to_summary(session->qualification, moment_now());
    qualify_output_progress(summary, &session->steps_told);
    json_decref(summary);
    sd_event_source_set_time_relative(timer, REDRAW_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static void carry_out(Session *session) {
    KernelLog *log = kernel_log_open();
    QualifyMonitor *monitor =
        qualify_monitor_open(session->loop, session->qualification, log, advance, session);
    /* Without the timer there is no progress to see, and nothing else is lost. */
    sd_event_source *timer = NULL;
    sd_event_add_time_relative(session->loop, &timer, CLOCK_MONOTONIC, 0, REDRAW_SLACK_US, on_redraw,
                               session);
    if (!event_loop_wait(session->loop, &session->is_over)) {
        qualification_stop(session->qualification, QUALIFY_STOPPED);
        for (size_t i = 0; i < session->member_count; i++)
            if (session->members[i].runner)
                runner_interrupt(session->members[i].runner, QUALIFY_STOPPED);
        advance(session);
        event_loop_finish(session->loop, &session->is_over);
    }
    for (size_t i = 0; i < session->member_count; i++)
        runner_close(session->members[i].runner);
    sd_event_source_unref(timer);
    qualify_monitor_close(monitor);
    kernel_log_close(log);
}

static bool add_cards(Session *session, const DeviceSelection *selection, Problem *problem) {
    for (const UnlistedGpu *each = selection->unlisted;
         each < selection->unlisted + selection->unlisted_count; each++)
        qualification_drop_card(session->qualification, &each->device,
                                each->card_failed ? ACTION_RESEAT : ACTION_WAIT, each->cause);
    for (const Device *each = selection->devices; each < selection->devices + selection->device_count;
         each++) {
        *APPEND(session->members, session->member_count) = (Member){session, each, NULL};
        if (!qualification_add_card(session->qualification, each, &(QualifyHistory){0}, problem))
            return false;
    }
    return true;
}

static json_t *qualify_devices(Session *session, const char *selector, ExitStatus *status) {
    DeviceSelection selection = {0};
    Problem problem;
    json_t *record = NULL;
    session->loop = event_loop_open();
    if (!session->loop ||
        !device_selection_for_run(&selection, session->loop, selector, DISCOVERY_DEFAULT_TIMEOUT_NS) ||
        !(selection.device_count + selection.unlisted_count)) {
        *status = EXIT_NO_ANSWER;
    } else if (selection.has_unmatched_term) {
        *status = EXIT_USAGE;
    } else if (!add_cards(session, &selection, &problem)) {
        log_error("%s", problem.text);
        *status = EXIT_USAGE;
    } else {
        carry_out(session);
        record = qualification_to_record(session->qualification, moment_now());
    }
    free(session->members);
    device_selection_clear(&selection);
    event_loop_close(session->loop);
    return record;
}

json_t *qualify_local(const Options *options, const json_t *reference, ExitStatus *status) {
    Problem problem;
    LocalChecks local;
    *status = local_checks_open(&local, options, &problem);
    KnownDefects *defects = *status == EXIT_OK ? local_checks_open_defects(&local, options, &problem) : NULL;
    QualifyRequest request = {.duration_ns = options->duration_ns,
                              .seed = random_fresh_seed(),
                              .catalogue = local.catalogue,
                              .globs = &options->checks,
                              .against = reference,
                              .note = options->note,
                              .is_of_all_cards = !options->devices.bytes,
                              .expected_gpus = local.config.expected_gpus};
    Session session = {
        .qualification = defects ? qualification_open(&request, moment_now(), &problem) : NULL,
        .request = {.defects = defects, .files = local.files, .max_timeouts = MAX_TIMEOUTS_IN_RUN}};
    json_t *record = NULL;
    if (session.qualification) {
        record = qualify_devices(
            &session, options->devices.bytes ? options->devices.bytes : local.config.devices, status);
    } else {
        log_error("%s", problem.text);
        *status = *status == EXIT_OK ? EXIT_USAGE : *status;
    }
    qualification_close(session.qualification);
    known_defects_close(defects);
    local_checks_clear(&local);
    return record;
}
