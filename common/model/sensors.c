#include "common/model/sensors.h"

#include <math.h>

#define CLOCK "gpuvet_clock_hertz", "Clocks in the last run.", "clock"
#define ECC_ERRORS                                                                                           \
    "gpuvet_ecc_errors_total", "The card's own count of memory errors, at the last run.", "kind"

const SensorInfo sensor_table[SENSOR_COUNT] = {
    [SENSOR_TEMPERATURE] = {"temperature_c",
                            "°C",
                            {"gpuvet_temperature_celsius", .help = "Temperature in the last run."}},
    [SENSOR_POWER] = {"power_w", "W", {"gpuvet_power_watts", .help = "Power draw in the last run."}},
    [SENSOR_POWER_LIMIT] = {"power_limit_w",
                            "W",
                            {"gpuvet_power_limit_watts", .help = "Power limit in the last run."}},
    [SENSOR_CORE_CLOCK] = {"core_mhz", "MHz", {CLOCK, "core", 1e6}},
    [SENSOR_MEMORY_CLOCK] = {"memory_mhz", "MHz", {CLOCK, "memory", 1e6}},
    [SENSOR_ECC_CORRECTED] = {"ecc_corrected", NULL, {ECC_ERRORS, "corrected", 0}},
    [SENSOR_ECC_UNCORRECTED] = {"ecc_uncorrected", NULL, {ECC_ERRORS, "uncorrected", 0}},
    [SENSOR_PCIE_GENERATION] = {"pcie_generation",
                                NULL,
                                {"gpuvet_pcie_generation",
                                 .help = "Generation of the PCIe link in the last run."}},
    [SENSOR_PCIE_WIDTH] = {"pcie_width",
                           NULL,
                           {"gpuvet_pcie_lanes", .help = "Width of the PCIe link in the last run."}},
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
