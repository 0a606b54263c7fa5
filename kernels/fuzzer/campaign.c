#include "kernels/fuzzer/campaign.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "kernels/fuzzer/finding_groups.h"
#include "kernels/fuzzer/job.h"
#include "kernels/fuzzer/temp_cache.h"
#include "kernels/harness/crash_marker_file.h"
#include "kernels/harness/events.h"

/* A context takes up to a quarter of this on a large card. */
#define MEMORY_FOR_A_JOB (UINT64_C(2) << 30)
enum { HEARTBEAT_MS = 500 };

typedef struct {
    const WorkerRequest *request;
    FuzzOptions options;
    SharedState *shared;
    UsageMonitor *monitor;
    Channel jobs[FUZZ_MAX_JOBS];
    size_t job_count, jobs_started, jobs_refused, jobs_done;
    int64_t began_ns;
    bool is_open;
    Result open_failure; /* the last failure to open the device */
    FindingGroups groups;
} Campaign;

static void send_summary(const Campaign *campaign, size_t jobs_lost) {
    const SharedState *shared = campaign->shared;
    uint64_t right = shared->right, reducing = shared->reducing;
    Result summary = result_new(FUZZ_CHECK, FUZZ_SUMMARY_VARIANT);
    summary.wall_ns = clock_monotonic_ns() - campaign->began_ns;
    summary.values_checked = (int64_t)shared->values;
    if (right)
        result_set(&summary, OUTCOME_PASS, NULL, NULL, "%" PRIu64 " generated kernel%s right", right,
                   right == 1 ? " was" : "s were");
    else
        result_set(&summary, OUTCOME_SKIP, NULL, NULL, "no generated kernel has been found right");
    /* A job loads no driver, so its death is no fault of one. */
    if (jobs_lost) {
        result_set(&summary, summary.outcome, NULL, NULL, "%s; %zu of gpuvet's own processes died early",
                   summary.message, jobs_lost);
        json_object_set_new(summary.evidence, "processes_lost", json_integer((json_int_t)jobs_lost));
    }
    result_set_metric(&summary, "programs", (double)right, "kernels");
    result_set_metric(&summary, "rate", (double)right * NS_PER_SECOND / (double)summary.wall_ns, "kernels/s");
    result_set_metric(&summary, "reduction_trials", (double)reducing, "kernels");
    events_send("variant", result_to_json(&summary));
    result_clear(&summary);
}

static void take_fault(Campaign *campaign, size_t job, const json_t *message) {
    Result fault;
    if (!result_from_json(json_object_get(message, "result"), &fault))
        return;
    usage_monitor_explain_error(campaign->monitor, &fault);
    finding_groups_add(&campaign->groups, job, fault, (uint64_t)json_get_integer(message, "constructs", 0));
}

static void take_pending(Campaign *campaign, size_t job, const json_t *message) {
    Result fault;
    if (!result_from_json(message, &fault))
        return;
    usage_monitor_explain_error(campaign->monitor, &fault);
    if (fault.outcome != OUTCOME_BUSY)
        finding_groups_set_pending(&campaign->groups, job, fault);
    else
        result_clear(&fault);
}

static void take_message(Campaign *campaign, size_t job, json_t *message) {
    const char *event = json_get_text(message, "event");
    Result open_failure;
    campaign->jobs_done += text_equal(event, "done");
    if (text_equal(event, "fault")) {
        take_fault(campaign, job, message);
    } else if (text_equal(event, "pending")) {
        take_pending(campaign, job, message);
    } else if (text_equal(event, "not_opened") && result_from_json(message, &open_failure)) {
        result_clear(&campaign->open_failure);
        campaign->open_failure = open_failure;
        campaign->jobs_refused++;
    } else if (text_equal(event, "opened") && !campaign->is_open) {
        campaign->is_open = true;
        events_send("opened", json_incref(message));
        usage_monitor_start(campaign->monitor);
    }
    json_decref(message);
}

/* Returns false once every job has ended. */
static bool listen_to_jobs(Campaign *campaign) {
    struct pollfd sockets[FUZZ_MAX_JOBS];
    nfds_t count = 0;
    Channel *end = campaign->jobs + campaign->job_count;
    for (const Channel *job = campaign->jobs; job < end; job++)
        if (!job->has_ended)
            sockets[count++] = (struct pollfd){job->socket, POLLIN, 0};
    usage_monitor_note_children(campaign->monitor, (unsigned)count);
    if (count)
        poll(sockets, count, HEARTBEAT_MS);
    for (Channel *job = campaign->jobs; job < end; job++)
        for (json_t *message; (message = channel_receive(job, 0));)
            take_message(campaign, (size_t)(job - campaign->jobs), message);
    return count > 0;
}

/* Call it before the usage monitor opens: a process that has threads or has loaded NVML must not fork. */
static void fork_jobs(Campaign *campaign, size_t count, const char *cache_root) {
    for (; campaign->job_count < count; campaign->job_count++) {
        Channel *channel = &campaign->jobs[campaign->job_count];
        pid_t pid = channel_fork(channel);
        if (pid < 0)
            return;
        if (pid > 0)
            continue;
        job_work(&campaign->options, campaign->shared, channel,
                 xasprintf("%s/%zu", cache_root, campaign->job_count));
        channel_send(channel, "done", json_object());
        _exit(EXIT_SUCCESS);
    }
}

static void start_jobs(Campaign *campaign) {
    CardTraits traits = usage_monitor_traits(campaign->monitor);
    campaign->began_ns = clock_monotonic_ns();
    for (size_t i = 0; i < campaign->job_count; i++) {
        int64_t end_ns =
            traits.exclusive && i ? 0 : campaign->began_ns + MAX(campaign->request->duration_ns, 1);
        campaign->jobs_started += end_ns != 0;
        channel_send(&campaign->jobs[i], "go",
                     json_pack("{sI sb}", "end_ns", (json_int_t)end_ns, "display", traits.display));
    }
}

static void finish(Campaign *campaign) {
    Result *open_failure = &campaign->open_failure;
    usage_monitor_explain_error(campaign->monitor, open_failure);
    if (!campaign->is_open) {
        events_send("not_opened", result_to_json(open_failure));
        return;
    }
    if (!campaign->options.retried)
        send_summary(campaign, campaign->job_count - campaign->jobs_done);
    /* It is a fault only if every job failed to open the device, since one may just have run out
     * of memory. */
    if (campaign->options.retried ? !campaign->groups.finding_count
                                  : campaign->jobs_refused == campaign->jobs_started)
        events_send("variant", result_to_json(open_failure));
    events_send("check_done", json_pack("{ss}", "check", FUZZ_CHECK));
    usage_monitor_finish(campaign->monitor);
}

static void run_jobs(Campaign *campaign, size_t jobs, const char *cache_root) {
    CrashMarkerFile marker = marker_open(campaign->request->marker);
    marker_set(&marker, FUZZ_CHECK);
    fork_jobs(campaign, jobs, cache_root);
    campaign->monitor =
        usage_monitor_open(campaign->options.device, campaign->request->ignore_use, SHARE_NEVER);
    start_jobs(campaign);
    while (listen_to_jobs(campaign))
        if (campaign->is_open) {
            events_send("round", json_object());
            if (!campaign->options.retried)
                send_summary(campaign, 0);
        } else {
            events_send("idle_checked", json_object());
        }
    finish(campaign);
    usage_monitor_close(campaign->monitor);
    marker_close(&marker);
}

static const char *find_obstacle(const Campaign *campaign, const char *cache_root) {
    const WorkerRequest *request = campaign->request;
    for (size_t i = 0; i < request->skip_rule_count; i++)
        if (text_equal(request->skip_rules[i].check, FUZZ_CHECK) &&
            !request->skip_rules[i].unless_singled_out)
            return request->skip_rules[i].reason;
    if (!(campaign->options.device->limits.features & FEATURE_INT64))
        return "the device lacks 64-bit integers";
    if (campaign->options.device->limits.c_version == 100)
        return "the device lacks OpenCL C 1.1";
    if (campaign->options.retried_variant && !campaign->options.retried)
        return "its kernel is no longer kept";
    return campaign->shared && cache_root ? NULL : "no folder can be made for the driver's cache";
}

void campaign_run(const WorkerRequest *request, const Device *surveyed) {
    const json_t *settings = request->fuzz;
    char *cache_root = temp_cache_open();
    CaseFiles case_files = {.folder = request->case_folder, .seed = request->seed, .device = surveyed->id};
    const char *variant =
        text_equal(request->only_variant, FUZZ_SUMMARY_VARIANT) ? NULL : request->only_variant;
    json_t *retried = variant ? case_files_load(&case_files, variant, fuzz_case_hash(settings)) : NULL;
    Campaign campaign = {
        .request = request,
        .options = {.device = surveyed,
                    .seed = request->seed,
                    .program_limit = (uint64_t)json_get_integer(settings, "programs", 0),
                    .limit_ns = json_get_integer(settings, "timeout_ns", NS_PER_SECOND),
                    .reduces_hangs = json_is_true(json_object_get(settings, "reduces_hangs")),
                    .retried = retried,
                    .retried_variant = variant,
                    .unoptimised = request->unoptimised},
        .shared = shared_state_open(),
        .open_failure = result_new(FUZZ_CHECK, variant)};
    campaign.groups =
        (FindingGroups){.options = &campaign.options, .shared = campaign.shared, .case_files = &case_files};
    const char *obstacle = find_obstacle(&campaign, cache_root);
    result_set(&campaign.open_failure, OUTCOME_SKIP, NULL, NULL, "%s",
               obstacle ? obstacle : "no process could test it");
    uint64_t jobs = variant ? 1 : (uint64_t)json_get_integer(settings, "jobs", 1);
    if (surveyed->type != DEVICE_CPU)
        jobs = MIN(jobs, surveyed->limits.global_memory / MEMORY_FOR_A_JOB);
    if (obstacle)
        events_send("not_opened", result_to_json(&campaign.open_failure));
    else
        run_jobs(&campaign, MIN(MAX(jobs, 1), FUZZ_MAX_JOBS), cache_root);

    for (size_t i = 0; i < campaign.job_count; i++)
        channel_close(&campaign.jobs[i]);
    finding_groups_clear(&campaign.groups);
    result_clear(&campaign.open_failure);
    if (cache_root)
        temp_cache_remove(cache_root);
    if (campaign.shared)
        shared_state_close(campaign.shared);
    json_decref(retried);
    free(cache_root);
    case_files_clear(&case_files);
}
