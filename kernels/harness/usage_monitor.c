#include "kernels/harness/usage_monitor.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "common/model/protocol.h"
#include "common/util/clock.h"
#include "kernels/harness/cl_error.h"
#include "kernels/harness/events.h"
#include "kernels/sensors/card.h"
#include "kernels/sensors/other_users.h"

#define INTERVAL_NS (NS_PER_SECOND / SAMPLES_PER_SECOND)
/* What a command costs another process beside its own time, since the card must switch between the two. */
#define SWITCH_NS (NS_PER_MS / 10)
/* A slice takes one part in so many of the card's time. */
static const int64_t share_divisors[SHARE_MODE_COUNT] = {[SHARE_IDLE] = 10, [SHARE_ALWAYS] = 200};

struct UsageMonitor {
    CardReader card;
    bool ignore_use, has_no_readings;
    ShareMode share;
    int64_t opened_ns;

    pthread_mutex_t sample_lock; /* guards the members below, for the whole of a slow sample */
    pthread_cond_t woken;
    pthread_t thread;
    bool has_thread, stopping, contended;
    OtherUsers others;
    Link best_link; /* a card slows its link between launches, so the best that was seen counts */

    pthread_mutex_t own_lock; /* never held for long, since every launch takes it */
    Activity activity;
    int64_t activity_since_ns;
    OwnUsage own;
};

static void pause_between_samples(void) {
    nanosleep(&(struct timespec){.tv_nsec = INTERVAL_NS}, NULL);
}

static void report(const UsageMonitor *monitor, bool use_visible, json_t *sensors) {
    const CardTraits *traits = &monitor->card.traits;
    events_send("card", json_pack("{s{sb sb sb} so* sb}", "sharing", "use_visible", use_visible, "exclusive",
                                  traits->exclusive, "display", traits->display, "sensors", sensors,
                                  "contended", monitor->contended));
}

/* With `ignore_use` it only notes that the timings are not the card's own. */
static void give_way(UsageMonitor *monitor) {
    if (monitor->ignore_use) {
        bool is_news = !monitor->contended;
        monitor->contended = true;
        if (is_news)
            report(monitor, true, NULL);
        return;
    }
    report(monitor, true, NULL);
    events_send("busy", json_pack("{ss}", "reason", monitor->others.reason));
    _exit(EXIT_SUCCESS);
}

static void account_for_activity(UsageMonitor *monitor) {
    int64_t now = clock_monotonic_ns();
    if (monitor->activity != ACTIVITY_NONE)
        monitor->own.working_ns += now - monitor->activity_since_ns;
    monitor->own.allocated |= monitor->activity == ACTIVITY_ALLOCATING;
    monitor->activity_since_ns = now;
}

void usage_monitor_note(UsageMonitor *monitor, Activity activity) {
    if (!monitor)
        return;
    pthread_mutex_lock(&monitor->own_lock);
    account_for_activity(monitor);
    monitor->activity = activity;
    pthread_mutex_unlock(&monitor->own_lock);
}

void usage_monitor_note_children(UsageMonitor *monitor, unsigned children) {
    usage_monitor_note(monitor, ACTIVITY_ALLOCATING);
    pthread_mutex_lock(&monitor->own_lock);
    monitor->own.more_processes = children ? children - 1 : 0;
    pthread_mutex_unlock(&monitor->own_lock);
}

CardTraits usage_monitor_traits(const UsageMonitor *monitor) {
    return monitor->card.traits;
}

SensorReadings usage_monitor_sensors(const UsageMonitor *monitor) {
    return card_sensors(&monitor->card);
}

static void leave(UsageMonitor *monitor, const char *reason) {
    text_copy_line(monitor->others.reason, sizeof monitor->others.reason, reason);
    give_way(monitor);
}

void usage_monitor_rest(UsageMonitor *monitor, size_t commands, int64_t device_ns) {
    if (!monitor || !monitor->share)
        return;
    int64_t ns = (device_ns + (int64_t)commands * SWITCH_NS) * (share_divisors[monitor->share] - 1);
    usage_monitor_note(monitor, ACTIVITY_NONE);
    events_send("rest", json_pack("{sI}", "ns", (json_int_t)ns));
    nanosleep(&(struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND}, NULL);
}

void usage_monitor_end_slice_if_due(UsageMonitor *monitor) {
    if (!monitor->share || clock_monotonic_ns() - monitor->opened_ns < SHARE_SLICE_SECONDS * NS_PER_SECOND)
        return;
    pthread_mutex_lock(&monitor->sample_lock);
    leave(monitor, "another process is on the GPU, and the slice beside it is over");
}

uint64_t usage_monitor_spare_memory(const UsageMonitor *monitor) {
    if (!monitor || monitor->ignore_use || monitor->share || monitor->card.traits.display)
        return 0;
    int64_t bytes = card_free_memory(&monitor->card);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

static OwnUsage take_own_use(UsageMonitor *monitor) {
    pthread_mutex_lock(&monitor->own_lock);
    account_for_activity(monitor);
    OwnUsage own = monitor->own;
    monitor->own = (OwnUsage){.more_processes = own.more_processes};
    pthread_mutex_unlock(&monitor->own_lock);
    return own;
}

static UseEvidence sample_before(UsageMonitor *monitor) {
    CardUsage use = card_use(&monitor->card);
    monitor->has_no_readings = use.processes == UNKNOWN && use.used_memory == UNKNOWN && use.load == UNKNOWN;
    if (monitor->share) {
        const char *obstacle =
            share_obstacle(monitor->share, &(CardUse){.exclusive = monitor->card.traits.exclusive,
                                                      .free_memory = card_free_memory(&monitor->card),
                                                      .load = use.load});
        if (obstacle)
            leave(monitor, obstacle);
    }
    return other_users_sample_before(&monitor->others, &use);
}

static void sample_link(UsageMonitor *monitor) {
    Link link = card_link(&monitor->card), *best = &monitor->best_link;
    *best = (Link){MAX(best->generation, link.generation), MAX(best->width, link.width)};
}

/* With `sample_lock` held. */
static UseEvidence sample_during(UsageMonitor *monitor) {
    OwnUsage own = take_own_use(monitor);
    CardUsage use = card_use(&monitor->card);
    /* What was allocated while the card was being read may show in this sample or the next: it counts for
     * both. */
    pthread_mutex_lock(&monitor->own_lock);
    account_for_activity(monitor);
    own.allocated |= monitor->own.allocated;
    pthread_mutex_unlock(&monitor->own_lock);
    UseEvidence evidence = other_users_sample_during(&monitor->others, &use, own);
    if (evidence == USE_CERTAIN)
        give_way(monitor);
    if (monitor->share && card_free_memory(&monitor->card) < SHARE_ROOM / 2)
        leave(monitor, "less than 1 GiB of the GPU's memory is free");
    if (own.working_ns)
        sample_link(monitor);
    return evidence;
}

UsageMonitor *usage_monitor_open(const Device *device, bool ignore_use, ShareMode share) {
    UsageMonitor *monitor = xmalloc(sizeof *monitor);
    *monitor = (UsageMonitor){.ignore_use = ignore_use,
                              .share = share,
                              .contended = share != SHARE_NEVER,
                              .opened_ns = clock_monotonic_ns(),
                              .best_link = {UNKNOWN, UNKNOWN}};
    pthread_mutex_init(&monitor->sample_lock, NULL);
    pthread_mutex_init(&monitor->own_lock, NULL);
    pthread_cond_init(&monitor->woken, NULL);
    card_open(&monitor->card, device);
    monitor->others = other_users_new(monitor->card.traits, share);

    /* The loop is bounded because load and memory could alternate for ever, with neither lasting long enough
     * to confirm. */
    UseEvidence evidence = sample_before(monitor);
    for (int sample = 1; evidence == USE_POSSIBLE && sample < PROTOCOL_LOOK_SECONDS * SAMPLES_PER_SECOND;
         sample++) {
        pause_between_samples();
        evidence = sample_before(monitor);
    }
    SensorReadings sensors = card_sensors(&monitor->card);
    /* The link is idle now. If the worker crashed, it would be taken for the link under load. */
    sensors.has[SENSOR_PCIE_GENERATION] = sensors.has[SENSOR_PCIE_WIDTH] = false;
    report(monitor, !monitor->has_no_readings, sensors_to_json(&sensors));
    if (evidence != USE_NONE)
        give_way(monitor);
    events_send("idle_checked", json_object());
    return monitor;
}

void usage_monitor_add_limits(const UsageMonitor *monitor, Profile profile, DeviceLimits *limits) {
    if (monitor->card.traits.display)
        limits->features |= FEATURE_DISPLAY;
    if (monitor->share) {
        limits->features |= FEATURE_BESIDE_JOB;
        limits->free_memory = SHARE_CASE_MEMORY;
        return;
    }
    /* Quick needs little memory, and its inputs should not depend on the moment. */
    int64_t bytes = profile == PROFILE_QUICK ? UNKNOWN : card_free_memory(&monitor->card);
    if (bytes != UNKNOWN)
        limits->free_memory = MIN((uint64_t)MAX(bytes, 1), limits->global_memory);
}

static void *keep_sampling(void *argument) {
    UsageMonitor *monitor = argument;
    pthread_mutex_lock(&monitor->sample_lock);
    for (bool reported = false, saw_itself = false; !monitor->stopping;) {
        sample_during(monitor);
        if (!reported || saw_itself != monitor->others.saw_itself)
            report(monitor, monitor->others.saw_itself || monitor->contended, NULL);
        reported = true;
        saw_itself = monitor->others.saw_itself;
        int64_t next_ns = clock_monotonic_ns() + INTERVAL_NS;
        pthread_cond_clockwait(&monitor->woken, &monitor->sample_lock, CLOCK_MONOTONIC,
                               &(struct timespec){next_ns / NS_PER_SECOND, next_ns % NS_PER_SECOND});
    }
    pthread_mutex_unlock(&monitor->sample_lock);
    return NULL;
}

void usage_monitor_start(UsageMonitor *monitor) {
    monitor->others.has_context = true;
    monitor->has_thread =
        !monitor->has_no_readings && pthread_create(&monitor->thread, NULL, keep_sampling, monitor) == 0;
}

void usage_monitor_explain_error(UsageMonitor *monitor, Result *result) {
    cl_int code = cl_error_code_of(result);
    bool is_locked_out =
        code != CL_SUCCESS && monitor->card.traits.exclusive && text_equal(result->phase, PHASE_OPEN);
    if (!is_locked_out && code != CL_OUT_OF_RESOURCES && code != CL_OUT_OF_HOST_MEMORY &&
        result->outcome != OUTCOME_BUSY)
        return;
    pthread_mutex_lock(&monitor->sample_lock);
    if (monitor->others.has_context)
        sample_during(monitor);
    else
        sample_before(monitor);
    if (monitor->share && !monitor->others.is_held) {
        leave(monitor, "the driver lacks resources beside another process");
    } else if (monitor->others.is_held) {
        give_way(monitor);
        result_set(result, OUTCOME_BUSY, result->phase, NULL, "%s while %s", result->message,
                   monitor->others.reason);
    } else if (is_locked_out && code == CL_INVALID_DEVICE) {
        result_set(result, OUTCOME_BUSY, PHASE_OPEN, NULL, "the GPU is in exclusive mode, and %s",
                   result->message);
    }
    pthread_mutex_unlock(&monitor->sample_lock);
}

static void stop_thread(UsageMonitor *monitor) {
    if (!monitor->has_thread)
        return;
    pthread_mutex_lock(&monitor->sample_lock);
    monitor->stopping = true;
    pthread_cond_signal(&monitor->woken);
    pthread_mutex_unlock(&monitor->sample_lock);
    pthread_join(monitor->thread, NULL);
    monitor->has_thread = false;
}

void usage_monitor_finish(UsageMonitor *monitor) {
    SensorReadings last = card_sensors(&monitor->card), sensors = {0};
    bool has_watched = monitor->has_thread;
    stop_thread(monitor);
    sample_link(monitor);
    sensors_add(&sensors, SENSOR_PCIE_GENERATION, monitor->best_link.generation, 1);
    sensors_add(&sensors, SENSOR_PCIE_WIDTH, monitor->best_link.width, 1);
    sensors_update(&last, &sensors);
    events_send("card", json_pack("{so}", "sensors", sensors_to_json(&last)));
    sample_during(monitor);
    /* One sample is enough here: waiting for another would only hold the GPU longer. */
    if (monitor->others.is_held)
        give_way(monitor);
    report(monitor, (has_watched && monitor->others.saw_itself) || monitor->contended, NULL);
}

void usage_monitor_close(UsageMonitor *monitor) {
    stop_thread(monitor);
    card_close(&monitor->card);
    pthread_cond_destroy(&monitor->woken);
    pthread_mutex_destroy(&monitor->own_lock);
    pthread_mutex_destroy(&monitor->sample_lock);
    free(monitor);
}
