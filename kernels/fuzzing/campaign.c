#include "kernels/fuzzing/campaign.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/case/case_files.h"
#include "common/model/fuzz_result.h"
#include "common/model/protocol.h"
#include "kernels/fuzzing/lane.h"
#include "kernels/fuzzing/ledger.h"
#include "kernels/fuzzing/scratch.h"
#include "kernels/harness/events.h"
#include "kernels/harness/marker.h"
#include "kernels/request.h"

/* A context takes up to a quarter of this on a large card. */
#define MEMORY_FOR_A_LANE (UINT64_C(2) << 30)
enum { HEARTBEAT_MS = 500 };

typedef struct {
    const Request *request;
    Mission mission;
    Board *board;
    Lookout *lookout;
    Channel lanes[FUZZ_MAX_JOBS];
    size_t lane_count, lanes_started, lanes_refused, lanes_done;
    int64_t began_ns;
    bool is_open;
    Result refusal; /* the last failure to open the device */
    Ledger ledger;
} Campaign;

static void send_summary(const Campaign *campaign, size_t lanes_lost) {
    const Board *board = campaign->board;
    uint64_t right = board->right, reducing = board->reducing;
    Result summary = result_new(FUZZ_CHECK, FUZZ_SUMMARY_VARIANT);
    summary.wall_ns = clock_monotonic_ns() - campaign->began_ns;
    summary.values_checked = (int64_t)board->values;
    if (right)
        result_set(&summary, OUTCOME_PASS, NULL, NULL, "%" PRIu64 " generated kernel%s right", right,
                   right == 1 ? " was" : "s were");
    else
        result_set(&summary, OUTCOME_SKIP, NULL, NULL, "no generated kernel has been found right");
    /* A lane loads no driver, so its death is no fault of one. */
    if (lanes_lost) {
        result_set(&summary, summary.outcome, NULL, NULL, "%s; %zu of gpuvet's own processes died early",
                   summary.message, lanes_lost);
        json_object_set_new(summary.evidence, "processes_lost", json_integer((json_int_t)lanes_lost));
    }
    result_set_metric(&summary, "programs", (double)right, "kernels");
    result_set_metric(&summary, "rate", (double)right * NS_PER_SECOND / (double)summary.wall_ns, "kernels/s");
    result_set_metric(&summary, "reduction_trials", (double)reducing, "kernels");
    events_send("variant", result_to_json(&summary));
    result_clear(&summary);
}

static void take_fault(Campaign *campaign, size_t lane, const json_t *message) {
    Result fault;
    if (!result_from_json(json_object_get(message, "result"), &fault))
        return;
    lookout_excuse(campaign->lookout, &fault);
    ledger_enter(&campaign->ledger, lane, fault, (uint64_t)json_get_integer(message, "traits", 0));
}

static void take_pending(Campaign *campaign, size_t lane, const json_t *message) {
    Result fault;
    if (!result_from_json(message, &fault))
        return;
    lookout_excuse(campaign->lookout, &fault);
    if (outcome_is_fault(fault.outcome))
        ledger_hold(&campaign->ledger, lane, fault);
    else
        result_clear(&fault);
}

static void take_message(Campaign *campaign, size_t lane, json_t *message) {
    const char *event = json_get_text(message, "event");
    Result refusal;
    campaign->lanes_done += text_equal(event, "done");
    if (text_equal(event, "fault")) {
        take_fault(campaign, lane, message);
    } else if (text_equal(event, "pending")) {
        take_pending(campaign, lane, message);
    } else if (text_equal(event, "not_opened") && result_from_json(message, &refusal)) {
        result_clear(&campaign->refusal);
        campaign->refusal = refusal;
        campaign->lanes_refused++;
    } else if (text_equal(event, "opened") && !campaign->is_open) {
        campaign->is_open = true;
        events_send("opened", json_incref(message));
        lookout_start(campaign->lookout);
    }
    json_decref(message);
}

/* False once every lane has ended. */
static bool listen_to_lanes(Campaign *campaign) {
    struct pollfd sockets[FUZZ_MAX_JOBS];
    nfds_t count = 0;
    Channel *end = campaign->lanes + campaign->lane_count;
    for (const Channel *lane = campaign->lanes; lane < end; lane++)
        if (!lane->has_ended)
            sockets[count++] = (struct pollfd){lane->socket, POLLIN, 0};
    lookout_delegate(campaign->lookout, (unsigned)count);
    if (count)
        poll(sockets, count, HEARTBEAT_MS);
    for (Channel *lane = campaign->lanes; lane < end; lane++)
        for (json_t *message; (message = channel_receive(lane, 0));)
            take_message(campaign, (size_t)(lane - campaign->lanes), message);
    return count > 0;
}

/* Before the lookout begins, since a process that has threads or has loaded NVML must not fork. */
static void fork_lanes(Campaign *campaign, size_t count, const char *scratch) {
    for (; campaign->lane_count < count; campaign->lane_count++) {
        Channel *channel = &campaign->lanes[campaign->lane_count];
        pid_t pid = channel_fork(channel);
        if (pid < 0)
            return;
        if (pid > 0)
            continue;
        lane_work(&campaign->mission, campaign->board, channel,
                  xasprintf("%s/%zu", scratch, campaign->lane_count));
        channel_send(channel, "done", json_object());
        _exit(EXIT_SUCCESS);
    }
}

static void start_lanes(Campaign *campaign) {
    Traits traits = lookout_traits(campaign->lookout);
    campaign->began_ns = clock_monotonic_ns();
    for (size_t i = 0; i < campaign->lane_count; i++) {
        int64_t end_ns =
            traits.exclusive && i ? 0 : campaign->began_ns + MAX(campaign->request->duration_ns, 1);
        campaign->lanes_started += end_ns != 0;
        channel_send(&campaign->lanes[i], "go",
                     json_pack("{sI sb}", "end_ns", (json_int_t)end_ns, "display", traits.display));
    }
}

static void finish(Campaign *campaign) {
    Result *refusal = &campaign->refusal;
    lookout_excuse(campaign->lookout, refusal);
    if (!campaign->is_open) {
        events_send("not_opened", result_to_json(refusal));
        return;
    }
    if (!campaign->mission.retried)
        send_summary(campaign, campaign->lane_count - campaign->lanes_done);
    /* One lane that finds no room on the device is no fault; a device that none can open any more is. */
    if (campaign->mission.retried ? !campaign->ledger.finding_count
                                  : campaign->lanes_refused == campaign->lanes_started)
        events_send("variant", result_to_json(refusal));
    events_send("check_done", json_pack("{ss}", "check", FUZZ_CHECK));
    lookout_finish(campaign->lookout);
}

static void conduct(Campaign *campaign, size_t lanes, const char *scratch) {
    Marker marker = marker_open(campaign->request->marker);
    marker_set(&marker, FUZZ_CHECK);
    fork_lanes(campaign, lanes, scratch);
    campaign->lookout = lookout_open(campaign->mission.device, campaign->request->ignore_use);
    start_lanes(campaign);
    while (listen_to_lanes(campaign))
        if (campaign->is_open) {
            events_send("round", json_object());
            if (!campaign->mission.retried)
                send_summary(campaign, 0);
        } else {
            events_send("idle_checked", json_object());
        }
    finish(campaign);
    lookout_close(campaign->lookout);
    marker_close(&marker);
}

static const char *find_obstacle(const Campaign *campaign, const char *scratch) {
    const Request *request = campaign->request;
    for (size_t i = 0; i < request->avoidance_count; i++)
        if (text_equal(request->avoidances[i].check, FUZZ_CHECK) &&
            !request->avoidances[i].unless_singled_out)
            return request->avoidances[i].reason;
    if (!(campaign->mission.device->limits.features & FEATURE_INT64))
        return "the device lacks 64-bit integers";
    if (campaign->mission.device->limits.c_version == 100)
        return "the device lacks OpenCL C 1.1";
    if (campaign->mission.retried_variant && !campaign->mission.retried)
        return "its kernel is no longer kept";
    return campaign->board && scratch ? NULL : "no folder can be made for the driver's cache";
}

void campaign_run(const Request *request, const json_t *settings, const Device *surveyed) {
    char *folder = request_read_path(json_object_get(settings, "case_folder")), *scratch = scratch_open();
    CaseFiles case_files = {.folder = folder, .seed = request->seed, .device = surveyed->id};
    const char *variant =
        text_equal(request->only_variant, FUZZ_SUMMARY_VARIANT) ? NULL : request->only_variant;
    json_t *retried = variant ? case_files_load(&case_files, variant, fuzz_case_hash(settings)) : NULL;
    Campaign campaign = {
        .request = request,
        .mission = {.device = surveyed,
                    .seed = request->seed,
                    .program_limit = (uint64_t)json_get_integer(settings, "programs", 0),
                    .limit_ns = json_get_integer(settings, "timeout_ns", NS_PER_SECOND),
                    .reduces_hangs = json_is_true(json_object_get(settings, "reduces_hangs")),
                    .retried = retried,
                    .retried_variant = variant,
                    .unoptimised = request->unoptimised},
        .board = board_open(),
        .refusal = result_new(FUZZ_CHECK, variant)};
    campaign.ledger =
        (Ledger){.mission = &campaign.mission, .board = campaign.board, .case_files = &case_files};
    const char *obstacle = find_obstacle(&campaign, scratch);
    result_set(&campaign.refusal, OUTCOME_SKIP, NULL, NULL, "%s",
               obstacle ? obstacle : "no process could test it");
    uint64_t lanes = variant ? 1 : (uint64_t)json_get_integer(settings, "jobs", 1);
    if (surveyed->type != DEVICE_CPU)
        lanes = MIN(lanes, surveyed->limits.global_memory / MEMORY_FOR_A_LANE);
    if (obstacle)
        events_send("not_opened", result_to_json(&campaign.refusal));
    else
        conduct(&campaign, MIN(MAX(lanes, 1), FUZZ_MAX_JOBS), scratch);

    for (size_t i = 0; i < campaign.lane_count; i++)
        channel_close(&campaign.lanes[i]);
    ledger_clear(&campaign.ledger);
    result_clear(&campaign.refusal);
    if (scratch)
        scratch_remove(scratch);
    if (campaign.board)
        board_close(campaign.board);
    json_decref(retried);
    free(scratch);
    case_files_clear(&case_files);
    free(folder);
}
