#include "cli/batch.h"

#include <stdlib.h>
#include <time.h>

#include "cli/loop.h"
#include "cli/progress.h"
#include "common/util/log.h"

enum { REDRAW_US = 100 * 1000, REDRAW_SLACK_US = 10 * 1000 };

typedef struct Crew Crew;

typedef struct {
    Crew *crew;
    const Device *device;
    Runner *runner; /* NULL while it waits for its card */
    Run *run;       /* NULL until it has finished */
} Job;

struct Crew {
    sd_event *loop;
    RunRequest request;
    Job *jobs;
    size_t job_count, finished_count;
    bool done, is_stopping;
};

static RunCallback on_run;

/* One card under two drivers takes them in turn. */
static void start_free_jobs(Crew *crew) {
    for (Job *job = crew->jobs; job < crew->jobs + crew->job_count; job++) {
        bool waits = job->runner || crew->is_stopping;
        for (const Job *other = crew->jobs; other < crew->jobs + crew->job_count; other++)
            waits |= other->runner && !other->run && device_may_be_one_card(other->device, job->device);
        crew->request.device = job->device;
        if (!waits)
            job->runner = runner_open(crew->loop, &crew->request, on_run, job);
    }
}

static void on_run(Run *run, pid_t stuck_worker, void *context) {
    Job *job = context;
    job->run = run;
    job->crew->done = ++job->crew->finished_count == job->crew->job_count;
    if (stuck_worker) {
        progress_erase();
        log_warning("worker %d is stuck in the driver of %s and cannot be killed; reset the device or reboot",
                    (int)stuck_worker, job->device->id);
    }
    start_free_jobs(job->crew);
}

static int on_redraw(sd_event_source *timer, uint64_t now, void *context) {
    (void)now;
    const Crew *crew = context;
    ProgressLine *lines = xcalloc(crew->job_count, sizeof *lines);
    for (size_t i = 0; i < crew->job_count; i++) {
        const Job *job = &crew->jobs[i];
        lines[i].device_name = job->device->name;
        lines[i].progress = job->run
                                ? (RunProgress){job->run->result_count, job->run->result_count, "done", ""}
                            : job->runner ? runner_progress(job->runner)
                                          : (RunProgress){0, crew->request.checks->count, "waiting", ""};
    }
    progress_draw(lines, crew->job_count);
    free(lines);
    sd_event_source_set_time_relative(timer, REDRAW_US);
    return sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

/* Minutes of search may have found much by the time that someone stops it. */
static void salvage(Crew *crew) {
    crew->is_stopping = true;
    for (Job *job = crew->jobs; job < crew->jobs + crew->job_count; job++)
        if (!job->runner)
            crew->finished_count++;
        else if (!job->run)
            runner_interrupt(job->runner, "gpuvet was stopped");
    crew->done = crew->finished_count == crew->job_count;
    loop_finish(crew->loop, &crew->done);
}

void batch_run(Batch *batch, sd_event *loop, RunRequest request, const Device *devices, size_t device_count) {
    if (!request.fuzz.jobs)
        request.fuzz.jobs = fuzz_default_jobs(device_count);
    Crew crew = {.loop = loop,
                 .request = request,
                 .jobs = xcalloc(device_count, sizeof(Job)),
                 .job_count = device_count,
                 .done = !device_count};
    for (size_t i = 0; i < device_count; i++)
        crew.jobs[i] = (Job){.crew = &crew, .device = &devices[i]};
    start_free_jobs(&crew);
    /* Without the timer there is no progress to see, and nothing else is lost. */
    sd_event_source *timer = NULL;
    sd_event_add_time_relative(loop, &timer, CLOCK_MONOTONIC, 0, REDRAW_SLACK_US, on_redraw, &crew);
    if (!loop_wait(loop, &crew.done) && request.profile == PROFILE_FUZZ)
        salvage(&crew);
    sd_event_source_unref(timer);
    progress_erase();

    *batch = (Batch){.runs = xcalloc(device_count, sizeof(Run *))};
    for (size_t i = 0; i < device_count; i++) {
        runner_close(crew.jobs[i].runner);
        if (crew.jobs[i].run)
            batch->runs[batch->run_count++] = crew.jobs[i].run;
    }
    free(crew.jobs);
}

ExitStatus batch_judge(const Batch *batch) {
    bool tested = false, gave_way = false;
    for (size_t i = 0; i < batch->run_count; i++) {
        if (run_worst_fault(batch->runs[i]))
            return EXIT_FAULT;
        tested |= run_tested_anything(batch->runs[i]);
        gave_way |= *batch->runs[i]->details.interrupted != '\0';
    }
    if (!tested && batch->run_count)
        log_error("nothing was tested: every check was skipped or found its device busy; %s",
                  gave_way ? "try again later, or add --force" : "choose other checks or devices");
    return tested ? EXIT_OK : EXIT_NO_ANSWER;
}

void batch_clear(Batch *batch) {
    for (size_t i = 0; i < batch->run_count; i++)
        run_free(batch->runs[i]);
    free(batch->runs);
    *batch = (Batch){0};
}
