#include "cli/multi_run.h"

#include <stdlib.h>
#include <time.h>

#include "cli/event_loop.h"
#include "cli/progress.h"
#include "common/util/log.h"

enum { REDRAW_US = 100 * 1000, REDRAW_SLACK_US = 10 * 1000 };

typedef struct RunGroup RunGroup;

typedef struct {
    RunGroup *group;
    const Device *device;
    Runner *runner; /* NULL while it waits for its card */
    Run *run;       /* NULL until it has finished */
} DeviceRun;

struct RunGroup {
    sd_event *loop;
    RunRequest request;
    DeviceRun *members;
    size_t member_count, finished_count;
    bool done, is_stopping;
};

static RunCallback on_run;

/* A card that two drivers list is tested through one at a time. */
static void start_waiting_runs(RunGroup *group) {
    for (DeviceRun *each = group->members; each < group->members + group->member_count; each++) {
        bool waits = each->runner || group->is_stopping;
        for (const DeviceRun *other = group->members; other < group->members + group->member_count; other++)
            waits |= other->runner && !other->run && device_may_be_one_card(other->device, each->device);
        group->request.device = each->device;
        if (!waits)
            each->runner = runner_open(group->loop, &group->request, on_run, each);
    }
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    DeviceRun *each = context;
    each->run = run;
    each->group->done = ++each->group->finished_count == each->group->member_count;
    if (stuck_worker) {
        progress_erase();
        log_warning("worker %d is stuck in the driver of %s and cannot be killed; reset the device or reboot",
                    (int)stuck_worker, device_label(each->device).text);
    }
    start_waiting_runs(each->group);
}

static int on_redraw(sd_event_source *timer, uint64_t now, void *context) {
    (void)now;
    const RunGroup *group = context;
    ProgressLine *lines = xcalloc(group->member_count, sizeof *lines);
    for (size_t i = 0; i < group->member_count; i++) {
        const DeviceRun *each = &group->members[i];
        lines[i].device = each->device;
        lines[i].progress = each->run
                                ? (RunProgress){each->run->result_count, each->run->result_count, "done", ""}
                            : each->runner ? runner_progress(each->runner)
                                           : (RunProgress){0, group->request.checks->count, "waiting", ""};
    }
    progress_draw(lines, group->member_count);
    free(lines);
    sd_event_source_set_time_relative(timer, REDRAW_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

/* A fuzz run that the user stops may already have findings, which must be printed. */
static void stop_and_keep_results(RunGroup *group) {
    group->is_stopping = true;
    for (DeviceRun *each = group->members; each < group->members + group->member_count; each++)
        if (!each->runner)
            group->finished_count++;
        else if (!each->run)
            runner_interrupt(each->runner, "gpuvet was stopped");
    group->done = group->finished_count == group->member_count;
    event_loop_finish(group->loop, &group->done);
}

void multi_run_execute(MultiRun *multi, sd_event *loop, RunRequest request, const Device *devices,
                       size_t device_count) {
    if (!request.fuzz.jobs)
        request.fuzz.jobs = fuzz_default_jobs(device_count);
    RunGroup group = {.loop = loop,
                      .request = request,
                      .members = xcalloc(device_count, sizeof(DeviceRun)),
                      .member_count = device_count,
                      .done = !device_count};
    for (size_t i = 0; i < device_count; i++)
        group.members[i] = (DeviceRun){.group = &group, .device = &devices[i]};
    start_waiting_runs(&group);
    /* Without the timer there is no progress to see, and nothing else is lost. */
    sd_event_source *timer = NULL;
    sd_event_add_time_relative(loop, &timer, CLOCK_MONOTONIC, 0, REDRAW_SLACK_US, on_redraw, &group);
    if (!event_loop_wait(loop, &group.done) && request.profile == PROFILE_FUZZ)
        stop_and_keep_results(&group);
    sd_event_source_unref(timer);
    progress_erase();

    *multi = (MultiRun){.runs = xcalloc(device_count, sizeof(Run *))};
    for (size_t i = 0; i < device_count; i++) {
        runner_close(group.members[i].runner);
        if (group.members[i].run)
            multi->runs[multi->run_count++] = group.members[i].run;
    }
    free(group.members);
}

Untested *multi_run_list_untested(const MultiRun *multi, size_t *count) {
    Untested *list = xcalloc(multi->run_count + multi->unlisted_count, sizeof *list);
    *count = 0;
    for (size_t i = 0; i < multi->run_count; i++)
        *count += untested_from_run(multi->runs[i], &list[*count]);
    for (size_t i = 0; i < multi->unlisted_count; i++)
        list[(*count)++] = untested_from_unlisted(&multi->unlisted[i]);
    return list;
}

ExitStatus multi_run_exit_status(const MultiRun *multi) {
    bool tested = false, gave_way = false;
    for (size_t i = 0; i < multi->run_count; i++) {
        if (run_worst_fault(multi->runs[i]))
            return EXIT_FAULT;
        tested |= run_tested_anything(multi->runs[i]);
        gave_way |= *multi->runs[i]->details.interrupted != '\0';
    }
    if (!tested && multi->run_count)
        log_error("nothing was tested: every check was skipped or found its device busy; %s",
                  gave_way ? "try again later, or add --force" : "choose other checks or devices");
    size_t untested;
    free(multi_run_list_untested(multi, &untested));
    if (tested && untested)
        log_error("%zu of %zu devices %s not tested, or not to the end; %s", untested,
                  multi->run_count + multi->unlisted_count, untested == 1 ? "was" : "were",
                  gave_way ? "try again later, or add --force" : "to leave one out, add !ID to --devices");
    return tested && !untested ? EXIT_OK : EXIT_NO_ANSWER;
}

void multi_run_clear(MultiRun *multi) {
    for (size_t i = 0; i < multi->run_count; i++)
        run_free(multi->runs[i]);
    free(multi->runs);
    free(multi->unlisted);
    json_decref(multi->problems);
    *multi = (MultiRun){0};
}
