#include "daemon/state/recent_speeds.h"

#include <math.h>
#include <string.h>

/* The best counts, so that one slow run makes no card slow. */
static void find_best(RecentSpeeds *recent) {
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++) {
        recent->best.of[i] = 0;
        for (size_t run = 0; run < RECENT_SPEED_RUNS && recent->samples[i][RECENT_SPEED_RUNS - 1] > 0; run++)
            recent->best.of[i] = fmax(recent->best.of[i], recent->samples[i][run]);
    }
}

void recent_speeds_take(RecentSpeeds *recent, const Run *run) {
    CardSpeeds speeds = card_speeds_of(run);
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++) {
        if (speeds.of[i] <= 0)
            continue;
        memmove(recent->samples[i] + 1, recent->samples[i], sizeof recent->samples[i] - sizeof(double));
        recent->samples[i][0] = speeds.of[i];
        recent->best.sensors = speeds.sensors;
    }
    find_best(recent);
}

void recent_speeds_accept(RecentSpeeds *recent) {
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++)
        recent->accepted[i] = recent->best.of[i] > 0 ? recent->best.of[i] : recent->samples[i][0];
}

bool recent_speeds_undo_accept(RecentSpeeds *recent) {
    bool any = false;
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++) {
        any |= recent->accepted[i] > 0;
        recent->accepted[i] = 0;
    }
    return any;
}

static json_t *numbers_to_json(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(numbers[i]));
    return list;
}

static void numbers_from_json(const json_t *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = json_number_value(json_array_get(list, i));
}

json_t *recent_speeds_to_json(const RecentSpeeds *recent) {
    json_t *samples = json_array();
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++)
        json_array_append_new(samples, numbers_to_json(recent->samples[i], RECENT_SPEED_RUNS));
    return json_pack("{so so so}", "samples", samples, "accepted",
                     numbers_to_json(recent->accepted, COMPARED_SPEED_COUNT), "sensors",
                     sensors_to_json(&recent->best.sensors));
}

RecentSpeeds recent_speeds_from_json(const json_t *json) {
    RecentSpeeds recent = {0};
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++)
        numbers_from_json(json_array_get(json_object_get(json, "samples"), i), recent.samples[i],
                          RECENT_SPEED_RUNS);
    numbers_from_json(json_object_get(json, "accepted"), recent.accepted, COMPARED_SPEED_COUNT);
    sensors_update_from_json(&recent.best.sensors, json_object_get(json, "sensors"));
    find_best(&recent);
    return recent;
}
