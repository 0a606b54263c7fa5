#include "common/model/sensors.h"

#include <math.h>

#define CLOCK "gpuvet_clock_hertz", "The card's clocks.", "clock"
#define ECC_ERRORS "gpuvet_ecc_errors_total", "The card's own count of memory errors.", "kind"
#define SLOWDOWN "gpuvet_slowdown", "1 while the card has lowered its clocks for this reason.", "reason"
#define MOST_LANES "gpuvet_pcie_most_lanes", "The widest PCIe link that this end can make.", "end"
#define BEST_GENERATION "gpuvet_pcie_best_generation", "The newest PCIe generation that this end has.", "end"
#define TEMPERATURE_LIMIT                                                                                    \
    "gpuvet_temperature_limit_celsius", "The highest temperature that the card allows.", "part"

const SensorInfo sensor_table[SENSOR_COUNT] = {
    [SENSOR_TEMPERATURE] = {"temperature_c",
                            "°C",
                            {"gpuvet_temperature_celsius", .help = "Temperature of the core."},
                            true},
    [SENSOR_POWER] = {"power_w", "W", {"gpuvet_power_watts", .help = "Power draw."}, true},
    [SENSOR_POWER_LIMIT] = {"power_limit_w",
                            "W",
                            {"gpuvet_power_limit_watts", .help = "Power limit."},
                            false},
    [SENSOR_CORE_CLOCK] = {"core_mhz", "MHz", {CLOCK, "core", 1e6}, true},
    [SENSOR_MEMORY_CLOCK] = {"memory_mhz", "MHz", {CLOCK, "memory", 1e6}, false},
    [SENSOR_ECC_CORRECTED] = {"ecc_corrected", NULL, {ECC_ERRORS, "corrected", 0}, true},
    [SENSOR_ECC_UNCORRECTED] = {"ecc_uncorrected", NULL, {ECC_ERRORS, "uncorrected", 0}, true},
    [SENSOR_PCIE_GENERATION] = {"pcie_generation",
                                NULL,
                                {"gpuvet_pcie_generation",
                                 .help = "Generation of the PCIe link; lower while the card idles."},
                                false},
    [SENSOR_PCIE_WIDTH] = {"pcie_width",
                           NULL,
                           {"gpuvet_pcie_lanes", .help = "Width of the PCIe link."},
                           true},
    [SENSOR_LOAD] = {"load_percent",
                     "%",
                     {"gpuvet_load_ratio", "The share of time in which the card works.", .scale = 0.01},
                     true},
    [SENSOR_ENERGY] = {"energy_j",
                       "J",
                       {"gpuvet_energy_joules_total", .help = "Energy used since the card was last reset."},
                       false},
    [SENSOR_TEMPERATURE_LIMIT] = {"temperature_limit_c", "°C", {TEMPERATURE_LIMIT, "core", 0}, false},
    [SENSOR_MEMORY_TEMPERATURE] = {"memory_temperature_c",
                                   "°C",
                                   {"gpuvet_memory_temperature_celsius",
                                    .help = "Temperature of the memory."},
                                   true},
    [SENSOR_MEMORY_TEMPERATURE_LIMIT] = {"memory_temperature_limit_c",
                                         "°C",
                                         {TEMPERATURE_LIMIT, "memory", 0},
                                         false},
    [SENSOR_HARDWARE_SLOWDOWN] = {"hardware_slowdown", NULL, {SLOWDOWN, "hardware", 0}, true},
    [SENSOR_THERMAL_SLOWDOWN] = {"thermal_slowdown", NULL, {SLOWDOWN, "thermal", 0}, false},
    [SENSOR_POWER_BRAKE] = {"power_brake", NULL, {SLOWDOWN, "power_brake", 0}, false},
    [SENSOR_ECC_UNCORRECTED_SINCE_RESET] = {"ecc_uncorrected_since_reset",
                                            NULL,
                                            {"gpuvet_ecc_uncorrected_since_reset",
                                             .help =
                                                 "Uncorrected memory errors since the card was last reset."},
                                            false},
    [SENSOR_REMAPPED] = {"remapped",
                         NULL,
                         {"gpuvet_remapped",
                          .help = "Rows or pages of memory that the card has taken out of use."},
                         true},
    [SENSOR_REMAP_PENDING] = {"remap_pending",
                              NULL,
                              {"gpuvet_remap_pending",
                               .help = "1 while bad memory stays in use until the next reset."},
                              false},
    [SENSOR_BEYOND_REPAIR] = {"beyond_repair",
                              NULL,
                              {"gpuvet_beyond_repair",
                               .help = "1 if the card's memory meets its vendor's rule for a return."},
                              false},
    [SENSOR_RECOVERY_ACTION] = {"recovery_action",
                                NULL,
                                {"gpuvet_recovery_action",
                                 .help = "What NVIDIA's driver asks for, by its number; 0 for nothing."},
                                false},
    [SENSOR_PCIE_REPLAYS] = {"pcie_replays",
                             NULL,
                             {"gpuvet_pcie_replays_total", .help = "PCIe packets that had to be sent again."},
                             true},
    [SENSOR_PCIE_CARD_GENERATION] = {"pcie_card_generation", NULL, {BEST_GENERATION, "card", 0}, false},
    [SENSOR_PCIE_CARD_WIDTH] = {"pcie_card_width", NULL, {MOST_LANES, "card", 0}, false},
    [SENSOR_PCIE_SLOT_GENERATION] = {"pcie_slot_generation", NULL, {BEST_GENERATION, "slot", 0}, false},
    [SENSOR_PCIE_SLOT_WIDTH] = {"pcie_slot_width", NULL, {MOST_LANES, "slot", 0}, false},
    [SENSOR_RATED_FLOPS] = {"rated_gflops",
                            "GFLOP/s",
                            {"gpuvet_rated_flops",
                             "The FP32 rate that the card's units and top clock should give.", .scale = 1e9},
                            false},
    [SENSOR_RATED_BANDWIDTH] = {"rated_bandwidth",
                                "GB/s",
                                {"gpuvet_rated_bandwidth_bytes_per_second",
                                 "The bandwidth that the card's memory bus and top clock should give.",
                                 .scale = 1e9},
                                false},
};

const SensorInfo *sensor_find(const char *name) {
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++)
        if (text_equal(sensor_table[sensor].name, name))
            return &sensor_table[sensor];
    return NULL;
}

void sensors_add(SensorReadings *readings, Sensor sensor, int64_t reading, int64_t divisor) {
    if (reading < 0 || readings->has[sensor])
        return;
    readings->has[sensor] = true;
    readings->value[sensor] = (double)reading / (double)divisor;
}

double sensors_get(const SensorReadings *readings, Sensor sensor) {
    return readings->has[sensor] ? readings->value[sensor] : 0;
}

void sensors_update(SensorReadings *readings, const SensorReadings *newer) {
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++)
        if (newer->has[sensor]) {
            readings->has[sensor] = true;
            readings->value[sensor] = newer->value[sensor];
        }
}

json_t *sensors_to_json(const SensorReadings *readings) {
    json_t *json = json_object();
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++) {
        double value = readings->value[sensor];
        bool is_whole = value == trunc(value) && fabs(value) <= 0x1p53;
        if (readings->has[sensor])
            json_object_set_new(json, sensor_table[sensor].name,
                                is_whole ? json_integer((json_int_t)value) : json_real(value));
    }
    return json;
}

void sensors_update_from_json(SensorReadings *readings, const json_t *json) {
    for (Sensor sensor = 0; sensor < SENSOR_COUNT; sensor++) {
        const json_t *value = json_object_get(json, sensor_table[sensor].name);
        if (json_is_number(value)) {
            readings->has[sensor] = true;
            readings->value[sensor] = json_number_value(value);
        }
    }
}
