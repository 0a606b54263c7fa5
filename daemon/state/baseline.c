#include "daemon/state/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/model/run_diff.h"
#include "common/util/json_fields.h"

/* A new driver may be this much slower and still set the baseline. */
#define NOISE 0.03

static const Field set_fields[] = {FIELD("power_limit_w", BaselineSet, power_limit_w, INTEGER),
                                   FIELD("driver", BaselineSet, driver, TEXT),
                                   {0}};
static const Field baseline_fields[] = {FIELD("usual", Baseline, usual, REAL),
                                        FIELD("relearning", Baseline, relearning, FLAG),
                                        FIELD("slow", Baseline, slow, FLAG),
                                        FIELD("before_accept", Baseline, before_accept, REAL),
                                        {0}};

double baseline_low(const Baseline *baseline) {
    return baseline->usual * (1 - SPEED_TOLERANCE);
}

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

typedef struct {
    double least, median, most;
} Spread;

/* Of the newest samples; zeroed if there are fewer. */
static Spread spread_of(const Baseline *baseline, size_t count) {
    double sorted[BASELINE_SAMPLES];
    qsort(memcpy(sorted, baseline->recent, sizeof sorted), count, sizeof *sorted, by_value);
    return sorted[0] > 0 ? (Spread){sorted[0], sorted[count / 2], sorted[count - 1]} : (Spread){0};
}

/* The usual speed only ever rises here, so that a gradual decline is noticed too. */
static void add_sample(Baseline *baseline, double value) {
    memmove(baseline->recent + 1, baseline->recent, sizeof baseline->recent - sizeof value);
    baseline->recent[0] = value;
    Spread all = spread_of(baseline, BASELINE_SAMPLES);
    if (all.least > baseline->usual * (1 + SPEED_TOLERANCE) ||
        (baseline->relearning && all.median > baseline->usual * (1 - NOISE))) {
        baseline->usual = all.median;
        baseline->relearning = false;
    }
    double threshold = baseline_low(baseline);
    Spread lately = spread_of(baseline, BASELINE_RUNS_TO_SLOW);
    if (lately.most > 0 && lately.most < threshold)
        baseline->slow = true;
    else if (spread_of(baseline, BASELINE_RUNS_TO_RECOVER).least >= threshold)
        baseline->slow = false;
}

static BaselineSet *set_for(Baselines *baselines, int64_t power_limit_w) {
    size_t at = 0;
    while (at < baselines->count && baselines->sets[at].power_limit_w != power_limit_w)
        at++;
    BaselineSet set =
        at < baselines->count ? baselines->sets[at] : (BaselineSet){.power_limit_w = power_limit_w};
    if (at == MAX_POWER_LIMITS)
        at = 0;
    if (at < baselines->count)
        memmove(baselines->sets + at, baselines->sets + at + 1, (--baselines->count - at) * sizeof set);
    *APPEND(baselines->sets, baselines->count) = set;
    return &baselines->sets[baselines->count - 1];
}

bool baselines_learn(Baselines *baselines, const Run *run) {
    const SensorReadings *sensors = &run->details.sensors;
    /* A limit that could not be read this once has not changed. */
    int64_t watts = sensors->has[SENSOR_POWER_LIMIT]
                        ? (int64_t)fmin(fmax(round(sensors->value[SENSOR_POWER_LIMIT]), 0), INT32_MAX)
                    : baselines->count ? baselines->sets[baselines->count - 1].power_limit_w
                                       : 0;
    BaselineSet *set = set_for(baselines, watts);
    DriverName driver = device_driver(&run->device);
    bool changed = false;
    for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++) {
        Baseline *baseline = &set->of[i], before = *baseline;
        if (!text_equal(set->driver, driver.text))
            *baseline = (Baseline){.usual = baseline->usual,
                                   .relearning = true,
                                   .before_accept = baseline->before_accept,
                                   .slow = baseline->slow};
        if (speed_in_run(&speed_metrics[i], run) > 0)
            add_sample(baseline, speed_in_run(&speed_metrics[i], run));
        changed |= baseline->usual != before.usual || baseline->slow != before.slow;
    }
    memcpy(set->driver, driver.text, sizeof set->driver);
    return changed;
}

static double present_speed(const Baseline *baseline) {
    double median = spread_of(baseline, BASELINE_RUNS_TO_SLOW).median;
    return median > 0 ? median : baseline->recent[0];
}

char *baselines_slowness(const Baselines *baselines) {
    Text words = {0};
    for (size_t i = 0; baselines->count && i < JUDGED_SPEED_COUNT; i++) {
        const Baseline *baseline = &baselines->sets[baselines->count - 1].of[i];
        if (baseline->slow)
            text_printf(&words, "%s%s of %s is %.0f%% below its baseline (%.0f against %.0f %s)",
                        words.length ? ", " : "", speed_metrics[i].metric, speed_metrics[i].check,
                        100 * (1 - present_speed(baseline) / baseline->usual), present_speed(baseline),
                        baseline->usual, speed_metrics[i].unit);
    }
    return words.bytes;
}

bool baselines_accept(Baselines *baselines) {
    bool any = false;
    for (size_t i = 0; baselines->count && i < JUDGED_SPEED_COUNT; i++) {
        Baseline *baseline = &baselines->sets[baselines->count - 1].of[i];
        any |= baseline->slow;
        if (baseline->slow)
            *baseline = (Baseline){.usual = present_speed(baseline),
                                   .recent = {present_speed(baseline)},
                                   .before_accept = fmax(baseline->usual, baseline->before_accept)};
    }
    return any;
}

bool baselines_undo_accept(Baselines *baselines) {
    bool any = false;
    for (size_t i = 0; baselines->count && i < JUDGED_SPEED_COUNT; i++) {
        Baseline *baseline = &baselines->sets[baselines->count - 1].of[i];
        if (baseline->before_accept <= baseline->usual)
            continue;
        baseline->usual = baseline->before_accept;
        baseline->before_accept = 0;
        baseline->slow = present_speed(baseline) > 0 && present_speed(baseline) < baseline_low(baseline);
        any = true;
    }
    return any;
}

void baselines_clear(Baselines *baselines) {
    free(baselines->sets);
    *baselines = (Baselines){0};
}

static json_t *baseline_to_json(const Baseline *baseline, const SpeedMetric *figure) {
    json_t *json = json_pack("{ss ss ss s[]}", "check", figure->check, "metric", figure->metric, "unit",
                             figure->unit, "recent");
    for (size_t i = 0; i < BASELINE_SAMPLES && baseline->recent[i] > 0; i++)
        json_array_append_new(json_object_get(json, "recent"), json_real(baseline->recent[i]));
    json_object_update_new(json, fields_to_json(baseline_fields, baseline));
    return json;
}

json_t *baselines_to_json(const Baselines *baselines) {
    json_t *sets = json_array();
    for (const BaselineSet *set = baselines->sets; set < baselines->sets + baselines->count; set++) {
        json_t *json = fields_to_json(set_fields, set), *list = json_array();
        for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++)
            json_array_append_new(list, baseline_to_json(&set->of[i], &speed_metrics[i]));
        json_object_set_new(json, "figures", list);
        json_array_append_new(sets, json);
    }
    return sets;
}

Baselines baselines_from_json(const json_t *json) {
    Baselines baselines = {0};
    for (size_t at = 0; at < json_array_size(json) && at < MAX_POWER_LIMITS; at++) {
        BaselineSet *set = APPEND(baselines.sets, baselines.count);
        fields_from_json(set_fields, json_array_get(json, at), set);
        for (size_t i = 0; i < JUDGED_SPEED_COUNT; i++) {
            const json_t *baseline = json_array_get(json_object_get(json_array_get(json, at), "figures"), i);
            fields_from_json(baseline_fields, baseline, &set->of[i]);
            for (size_t sample = 0; sample < BASELINE_SAMPLES; sample++)
                set->of[i].recent[sample] =
                    json_number_value(json_array_get(json_object_get(baseline, "recent"), sample));
        }
    }
    return baselines;
}
