/* The sensors of a card. To add one, give it a row here and in sensors.c, and read it in kernels/sensors/.
 * Runs, days, charts and metrics then have it; describe it in web/openapi.json too. */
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
} SensorInfo;

extern const SensorInfo sensor_table[SENSOR_COUNT];

/* A zeroed one has no reading. */
typedef struct {
    bool has[SENSOR_COUNT];
    double value[SENSOR_COUNT];
} SensorReadings;

/* NULL if no sensor has that name. */
const SensorInfo *sensor_find(const char *name);
/* Sets `reading` / `divisor`. A negative reading stands for none, and the first source of a sensor wins. */
void sensors_add(SensorReadings *readings, Sensor sensor, int64_t reading, int64_t divisor);
/* An object with a member for each reading. */
json_t *sensors_to_json(const SensorReadings *readings);
/* Replaces the readings that the object has a number for. */
void sensors_update_from_json(SensorReadings *readings, const json_t *json);
