/* The sensors of a card. To add one, give it a row here and in sensors.c, and read it in kernels/sensors/.
 * Runs, days and metrics then have it; describe it in web/openapi.json and docs/monitoring.md too. The
 * dashboard charts the sensors that web/static/parts/device_charts.js lists. */
#pragma once

#include "common/util/json.h"

typedef enum {
    SENSOR_TEMPERATURE,
    SENSOR_POWER,
    SENSOR_POWER_LIMIT,
    SENSOR_CORE_CLOCK,
    SENSOR_MEMORY_CLOCK,
    SENSOR_ECC_CORRECTED,
    SENSOR_ECC_UNCORRECTED,
    SENSOR_PCIE_GENERATION,
    SENSOR_PCIE_WIDTH,
    SENSOR_LOAD,
    SENSOR_ENERGY,
    SENSOR_TEMPERATURE_LIMIT,
    SENSOR_MEMORY_TEMPERATURE,
    SENSOR_MEMORY_TEMPERATURE_LIMIT,
    SENSOR_HARDWARE_SLOWDOWN,
    SENSOR_THERMAL_SLOWDOWN,
    SENSOR_POWER_BRAKE,
    SENSOR_ECC_UNCORRECTED_SINCE_RESET,
    SENSOR_REMAPPED,
    SENSOR_REMAP_PENDING,
    SENSOR_BEYOND_REPAIR,
    SENSOR_RECOVERY_ACTION,
    SENSOR_PCIE_REPLAYS,
    SENSOR_PCIE_CARD_GENERATION,
    SENSOR_PCIE_CARD_WIDTH,
    SENSOR_PCIE_SLOT_GENERATION,
    SENSOR_PCIE_SLOT_WIDTH,
    SENSOR_RATED_FLOPS,
    SENSOR_RATED_BANDWIDTH,
    SENSOR_COUNT,
} Sensor;

/* How a value is exported to Prometheus. Several rows may share a metric, and then differ in `label_value`.
 */
typedef struct {
    const char *name, *help;
    const char *label, *label_value; /* or NULL */
    double scale;                    /* to the metric's base unit; 0 for none */
} ExportedMetric;

typedef struct {
    const char *name; /* in JSON; never changes once released */
    const char *unit; /* or NULL */
    ExportedMetric exported;
    bool is_charted; /* its readings between runs are stored too */
} SensorInfo;

extern const SensorInfo sensor_table[SENSOR_COUNT];

/* A zeroed one has no reading. */
typedef struct {
    bool has[SENSOR_COUNT];
    double value[SENSOR_COUNT];
} SensorReadings;

/* A PCIe link, or the best that one end of it can make. */
typedef struct {
    int64_t generation, width;
} Link;

/* NULL if no sensor has that name. */
const SensorInfo *sensor_find(const char *name);
/* Sets `reading` / `divisor`. A negative reading stands for none, and the first source of a sensor wins. */
void sensors_add(SensorReadings *readings, Sensor sensor, int64_t reading, int64_t divisor);
/* 0 if there is no reading. */
double sensors_get(const SensorReadings *readings, Sensor sensor);
/* Replaces the readings that `newer` has. */
void sensors_update(SensorReadings *readings, const SensorReadings *newer);
/* An object with a member for each reading. */
json_t *sensors_to_json(const SensorReadings *readings);
/* Replaces the readings that the object has a number for. */
void sensors_update_from_json(SensorReadings *readings, const json_t *json);
