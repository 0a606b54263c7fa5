#include "cli/run_wait.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "common/util/clock.h"
#include "common/util/duration.h"
#include "common/util/log.h"

enum { POLL_MS = 200, RUNS_SEARCHED = 100 };

typedef struct {
    const char *id;
    int64_t newest_seen; /* the id of the device's last run at the previous poll */
    bool is_over, delay_told;
    json_t *run;
} AwaitedRun;

typedef struct {
    const DaemonApi *api;
    const char *seed, *profile;
    int64_t replayed, newest_before;
} RunWait;

static json_t *get(const DaemonApi *api, char *route, const char *expected_array) {
    json_t *answer = daemon_api_get(api, route, expected_array, NULL);
    free(route);
    return answer;
}

bool run_wait_newest_id(const DaemonApi *api, int64_t *newest_before) {
    json_t *list = daemon_api_get(api, "/api/v1/runs?limit=1", "runs", NULL);
    bool answered = list;
    *newest_before = json_get_integer(json_array_get(json_object_get(list, "runs"), 0), "id", 0);
    json_decref(list);
    return answered;
}

static bool is_ours(const RunWait *wait, const json_t *run) {
    return text_equal(json_get_text(run, "cause"), wait->replayed ? "rerun" : "trigger") &&
           json_get_integer(run, "replayed", 0) == wait->replayed &&
           text_equal(json_get_text(run, "seed"), wait->seed) &&
           (!wait->profile || text_equal(json_get_text(run, "profile"), wait->profile)) &&
           json_get_integer(run, "id", INT64_MAX) > wait->newest_before;
}

/* The last run need not be ours: a fault is followed by reruns at once. */
static bool search_history(const RunWait *wait, AwaitedRun *awaited) {
    json_t *list =
        get(wait->api, xasprintf("/api/v1/runs?device=%s&limit=%d", awaited->id, RUNS_SEARCHED), "runs");
    if (!list)
        return false;
    const json_t *runs = json_object_get(list, "runs");
    int64_t found = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (is_ours(wait, json_array_get(runs, i)))
            found = json_get_integer(json_array_get(runs, i), "id", 0);
    json_decref(list);
    if (found)
        awaited->run = get(wait->api, xasprintf("/api/v1/runs/%" PRId64, found), "results");
    return !found || awaited->run;
}

static const json_t *find_device(const json_t *status, const char *id) {
    const json_t *devices = json_object_get(status, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (text_equal(json_get_text(json_array_get(devices, i), "id"), id))
            return json_array_get(devices, i);
    return NULL;
}

/* A run is stored before its device stops running. */
static bool has_nothing_to_do(const json_t *device) {
    const char *activity = json_get_text(device, "activity");
    return !json_get_integer(device, "queued", 1) &&
           (text_equal(activity, "idle") || text_equal(activity, "busy"));
}

/* NULL while the run may still come. */
static const char *why_run_cannot_come(const json_t *device) {
    if (!device || text_equal(json_get_text(device, "state"), "missing"))
        return "the device is gone";
    if (has_nothing_to_do(device))
        return "the daemon has dropped it, or could not store it";
    return NULL;
}

static void warn_of_delay(AwaitedRun *awaited, const json_t *device) {
    const char *activity = json_get_text(device, "activity"),
               *reason = json_get_text(device, "activity_reason");
    if (awaited->delay_told || !(text_equal(activity, "busy") || text_equal(activity, "paused")))
        return;
    log_warning("waiting for %s, which is %s%s%s", awaited->id, activity, reason ? ": " : "",
                reason ? reason : "");
    awaited->delay_told = true;
}

/* False if the daemon did not answer. */
static bool poll_device(const RunWait *wait, AwaitedRun *awaited, const json_t *status) {
    const json_t *device = find_device(status, awaited->id);
    int64_t newest = json_get_integer(json_object_get(device, "last_run"), "id", 0);
    /* The status never shows a replay as last_run, so the history is searched each time. */
    bool may_be_stored = newest != awaited->newest_seen || wait->replayed || has_nothing_to_do(device);
    if (may_be_stored && !search_history(wait, awaited))
        return false;
    awaited->newest_seen = newest;
    json_t *unstored = json_object_get(device, "unstored_run");
    if (!awaited->run && is_ours(wait, unstored)) {
        log_warning("the daemon could not store the run of %s; see `gpuvet status`", awaited->id);
        awaited->run = json_incref(unstored);
    }
    const char *why = awaited->run ? NULL : why_run_cannot_come(device);
    awaited->is_over = awaited->run || why;
    if (why)
        log_error("there is no run of %s to show: %s; see `gpuvet status`", awaited->id, why);
    else if (!awaited->run)
        warn_of_delay(awaited, device);
    return true;
}

/* False when there is no more to wait for. */
static bool poll_once(const RunWait *wait, AwaitedRun *all, size_t count) {
    json_t *status = daemon_api_get(wait->api, "/api/v1/status", "devices", NULL);
    bool answered = status, pending = false;
    for (size_t i = 0; answered && i < count; i++) {
        answered = all[i].is_over || poll_device(wait, &all[i], status);
        pending |= !all[i].is_over;
    }
    json_decref(status);
    return answered && pending;
}

bool run_wait(const DaemonApi *api, const json_t *answer, int64_t newest_before, int64_t timeout_ns,
              json_t *runs) {
    const json_t *queued = json_object_get(answer, "queued");
    RunWait wait = {api, json_get_text(answer, "seed"), json_get_text(answer, "profile"),
                    json_get_integer(answer, "replayed", 0), newest_before};
    size_t count = json_array_size(queued);
    AwaitedRun *all = xcalloc(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        const char *id = json_string_value(json_array_get(queued, i));
        all[i].id = id ? id : "";
    }
    int64_t start = clock_monotonic_ns();
    while (poll_once(&wait, all, count)) {
        if (timeout_ns && clock_monotonic_ns() - start >= timeout_ns) {
            log_error("stopped waiting after %s; the runs stay queued, and `gpuvet history` will show them",
                      duration_format(timeout_ns).text);
            break;
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_MS * NS_PER_MS}, NULL);
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].run)
            json_array_append_new(runs, all[i].run);
    free(all);
    return json_array_size(runs) == count;
}
