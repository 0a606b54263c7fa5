#include "common/model/speed_comparison.h"

#include <math.h>

#include "common/model/run_diff.h"

/* A card at its power limit may hold only half its top clock. Transfers also depend on the host's memory, and
 * a slot may have half the lanes of the next. */
#define RATED_SHARE 0.4
#define PEER_TRANSFER_SHARE 0.4
#define RATED_TRANSFER_SHARE 0.2

CardSpeeds card_speeds_of(const Run *run) {
    CardSpeeds speeds = {.sensors = run->details.sensors};
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++)
        speeds.of[i] = speed_in_run(&speed_metrics[i], run);
    return speeds;
}

bool speed_is_comparable(const Device *a, const Device *b) {
    return a->type != DEVICE_CPU && a->type == b->type &&
           a->limits.compute_units == b->limits.compute_units && text_equal(a->name, b->name) &&
           text_equal(a->platform_key, b->platform_key);
}

/* 0 if the sensors give none. */
static double rating_of(const SensorReadings *sensors, size_t speed) {
    if (speed <= SPEED_READ)
        return sensors_get(sensors, SENSOR_RATED_BANDWIDTH);
    /* Only drivers that are known to use the link well give ratings. A lane of generation 3 moves 1 GB/s. */
    if (speed >= SPEED_TO_DEVICE && sensors->has[SENSOR_RATED_FLOPS] && sensors->has[SENSOR_PCIE_GENERATION])
        return sensors_get(sensors, SENSOR_PCIE_WIDTH) * exp2(sensors->value[SENSOR_PCIE_GENERATION] - 3);
    return speed == SPEED_FP32 ? sensors_get(sensors, SENSOR_RATED_FLOPS) : 0;
}

static const CardSpeeds *fastest_of(SpeedPeers peers, size_t speed) {
    const CardSpeeds *fastest = NULL;
    for (size_t i = 0; i < peers.count; i++)
        if (!fastest || peers.cards[i]->of[speed] > fastest->of[speed])
            fastest = peers.cards[i];
    return fastest;
}

static void explain_if_lower(const SensorReadings *own, const SensorReadings *peer, Sensor sensor,
                             const char *name, Text *words) {
    const char *unit = sensor_table[sensor].unit;
    if (peer && own->has[sensor] && own->value[sensor] < 0.85 * sensors_get(peer, sensor))
        text_printf(words, "; its %s is %.0f %s against %.0f %s", name, own->value[sensor], unit,
                    peer->value[sensor], unit);
}

void speed_explain(const SensorReadings *own, const SensorReadings *peer, Text *words) {
    if (sensors_get(own, SENSOR_POWER_BRAKE) > 0)
        text_add(words, "; its power brake is on");
    else if (sensors_get(own, SENSOR_THERMAL_SLOWDOWN) > 0 || sensors_get(own, SENSOR_HARDWARE_SLOWDOWN) > 0)
        text_add(words, "; it has cut its clocks for heat or power");
    if (own->has[SENSOR_TEMPERATURE_LIMIT] &&
        sensors_get(own, SENSOR_TEMPERATURE) >= own->value[SENSOR_TEMPERATURE_LIMIT] - 10)
        text_printf(words, "; it is at %.0f °C", sensors_get(own, SENSOR_TEMPERATURE));
    explain_if_lower(own, peer, SENSOR_POWER_LIMIT, "power limit", words);
    explain_if_lower(own, peer, SENSOR_CORE_CLOCK, "core clock", words);
    explain_if_lower(own, peer, SENSOR_MEMORY_CLOCK, "memory clock", words);
}

Action speed_find_shortfalls(const CardSpeeds *own, SpeedPeers peers, const double *accepted, Text *words) {
    bool is_slow_inside = false, is_slow_outside = false;
    const SensorReadings *peer_sensors = NULL;
    for (size_t i = 0; i < COMPARED_SPEED_COUNT; i++) {
        const CardSpeeds *peer = fastest_of(peers, i);
        bool is_transfer = i >= SPEED_TO_DEVICE;
        double speed = own->of[i], rating = rating_of(&own->sensors, i);
        bool lags_peer =
            peer && speed < peer->of[i] * (is_transfer ? PEER_TRANSFER_SHARE : peers.least_share);
        if (speed <= 0 ||
            (!lags_peer && speed >= rating * (is_transfer ? RATED_TRANSFER_SHARE : RATED_SHARE)) ||
            (accepted && accepted[i] > 0 && speed >= accepted[i] * (is_transfer ? 0.5 : 1 - SPEED_TOLERANCE)))
            continue;
        double wanted = lags_peer ? peer->of[i] : rating;
        text_printf(words, "%s%s of %s is %.0f%% of %s (%.1f against %.1f %s)", words->length ? ", " : "",
                    speed_metrics[i].metric, speed_metrics[i].check, 100 * speed / wanted,
                    lags_peer ? peers.name : "its rating", speed, wanted, speed_metrics[i].unit);
        peer_sensors = lags_peer && !is_transfer ? &peer->sensors : peer_sensors;
        *(is_transfer ? &is_slow_outside : &is_slow_inside) = true;
    }
    if (is_slow_inside)
        speed_explain(&own->sensors, peer_sensors, words);
    if (is_slow_outside && own->sensors.has[SENSOR_PCIE_WIDTH])
        text_printf(words, "; its PCIe link is x%.0f of generation %.0f",
                    own->sensors.value[SENSOR_PCIE_WIDTH],
                    sensors_get(&own->sensors, SENSOR_PCIE_GENERATION));
    return is_slow_inside ? ACTION_CHECK_COOLING : is_slow_outside ? ACTION_RESEAT : ACTION_NONE;
}
