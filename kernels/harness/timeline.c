#include "kernels/harness/timeline.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include "common/model/sensors.h"
#include "common/util/clock.h"

enum { PLANNED_SAMPLES = 120 };
#define SHORTEST_INTERVAL_NS (NS_PER_SECOND / 2)
/* Cards average their power over a second or so, and so at first still report the idle time before. */
#define SETTLING_NS (2 * NS_PER_SECOND)

typedef struct {
    int64_t since_ns;
    SensorReadings readings;
} Sample;

struct Timeline {
    const UsageMonitor *monitor;
    int64_t start_ns, interval_ns;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the members below */
    pthread_cond_t woken;
    bool stopping;
    Sample *samples;
    size_t count;
};

static void *keep_sampling(void *argument) {
    Timeline *timeline = argument;
    pthread_mutex_lock(&timeline->lock);
    while (!timeline->stopping) {
        Sample *sample = APPEND(timeline->samples, timeline->count);
        sample->readings = usage_monitor_sensors(timeline->monitor);
        sample->since_ns = clock_monotonic_ns() - timeline->start_ns;
        int64_t next_ns = clock_monotonic_ns() + timeline->interval_ns;
        pthread_cond_clockwait(&timeline->woken, &timeline->lock, CLOCK_MONOTONIC,
                               &(struct timespec){next_ns / NS_PER_SECOND, next_ns % NS_PER_SECOND});
    }
    pthread_mutex_unlock(&timeline->lock);
    return NULL;
}

static void timeline_free(Timeline *timeline) {
    pthread_cond_destroy(&timeline->woken);
    pthread_mutex_destroy(&timeline->lock);
    free(timeline->samples);
    free(timeline);
}

Timeline *timeline_open(const UsageMonitor *monitor, int64_t length_ns) {
    Timeline *timeline = xmalloc(sizeof *timeline);
    *timeline = (Timeline){.monitor = monitor,
                           .start_ns = clock_monotonic_ns(),
                           .interval_ns = MAX(SHORTEST_INTERVAL_NS, length_ns / PLANNED_SAMPLES)};
    pthread_mutex_init(&timeline->lock, NULL);
    pthread_cond_init(&timeline->woken, NULL);
    if (pthread_create(&timeline->thread, NULL, keep_sampling, timeline) == 0)
        return timeline;
    timeline_free(timeline);
    return NULL;
}

/* Both are NaN without a reading, and result_set_metric then leaves the metric out. */
typedef struct {
    double mean, peak;
} Summary;

static Summary summarise(const Timeline *timeline, Sensor sensor) {
    double sum = 0, count = 0, peak = NAN;
    for (const Sample *sample = timeline->samples; sample < timeline->samples + timeline->count; sample++)
        if (sample->readings.has[sensor] && sample->since_ns >= SETTLING_NS) {
            sum += sample->readings.value[sensor];
            count++;
            peak = fmax(peak, sample->readings.value[sensor]);
        }
    return (Summary){count > 0 ? sum / count : NAN, peak};
}

static void add_samples(const Timeline *timeline, Result *result) {
    static const Sensor shown[] = {SENSOR_POWER, SENSOR_TEMPERATURE, SENSOR_CORE_CLOCK, SENSOR_MEMORY_CLOCK};
    json_t *list = json_array();
    for (const Sample *sample = timeline->samples; sample < timeline->samples + timeline->count; sample++) {
        json_t *entry = json_pack("{sf}", "seconds", round((double)sample->since_ns / NS_PER_SECOND * 4) / 4);
        for (size_t i = 0; i < COUNT_OF(shown); i++)
            if (sample->readings.has[shown[i]])
                json_object_set_new(entry, sensor_table[shown[i]].name,
                                    json_real(round(sample->readings.value[shown[i]])));
        if (json_object_size(entry) > 1)
            json_array_append(list, entry);
        json_decref(entry);
    }
    if (json_array_size(list))
        json_object_set(result->evidence, "timeline", list);
    json_decref(list);
}

void timeline_close(Timeline *timeline, Result *result, bool keeps_samples) {
    if (!timeline)
        return;
    pthread_mutex_lock(&timeline->lock);
    timeline->stopping = true;
    pthread_cond_signal(&timeline->woken);
    pthread_mutex_unlock(&timeline->lock);
    pthread_join(timeline->thread, NULL);

    double power = summarise(timeline, SENSOR_POWER).mean,
           limit = summarise(timeline, SENSOR_POWER_LIMIT).mean;
    result_set_metric(result, "mean_power", power, "W");
    result_set_metric(result, "share_of_power_limit", limit > 0 ? 100 * power / limit : NAN, "%");
    result_set_metric(result, "peak_temperature", summarise(timeline, SENSOR_TEMPERATURE).peak, "°C");
    result_set_metric(result, "mean_core_clock", summarise(timeline, SENSOR_CORE_CLOCK).mean, "MHz");
    if (keeps_samples)
        add_samples(timeline, result);
    timeline_free(timeline);
}
