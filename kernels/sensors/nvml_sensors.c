#include "kernels/sensors/nvml_sensors.h"

#include <dlfcn.h>

#include "kernels/sensors/nvml_call.h"

/* As in NVIDIA's header. */
enum { CORE_TEMPERATURE = 0, CORE_CLOCK = 0, MEMORY_CLOCK = 2 };
enum { SLOWDOWN_TEMPERATURE = 1, HIGHEST_MEMORY_TEMPERATURE = 2 };
enum { CORRECTED = 0, UNCORRECTED = 1, SINCE_RESET = 0, OVER_LIFETIME = 1 };
enum { HARDWARE_SLOWDOWN = 0x8, THERMAL_SLOWDOWN = 0x40, POWER_BRAKE = 0x80 };
enum { FIELD_MEMORY_TEMPERATURE = 82, FIELD_RECOVERY_ACTION = 230 };
enum { RETIRED_FOR_CORRECTED = 0, RETIRED_FOR_UNCORRECTED = 1 };

/* NVIDIA takes a card back once it has retired so many pages. */
enum { MOST_RETIRED_PAGES = 60 };

typedef struct {
    unsigned id, scope;
    long long timestamp, latency;
    int type, code;
    union {
        unsigned number; /* both fields that are read here have this type */
        unsigned long long wide;
    };
} FieldValue;

typedef struct {
    unsigned version;
    unsigned long long counts[11];
    unsigned threshold_exceeded;
} SramStatus;

static int64_t ask_field(const Nvml *nvml, unsigned id) {
    int (*get)(void *, int, FieldValue *) = dlsym(nvml->library, "nvmlDeviceGetFieldValues");
    FieldValue value = {.id = id};
    return get && get(nvml->card, 1, &value) == NVML_SUCCESS && value.code == NVML_SUCCESS ? value.number
                                                                                           : UNKNOWN;
}

static int64_t count_errors(const Nvml *nvml, int kind, int period) {
    int (*get)(void *, int, int, unsigned long long *) = dlsym(nvml->library, "nvmlDeviceGetTotalEccErrors");
    unsigned long long count = 0;
    return get && get(nvml->card, kind, period, &count) == NVML_SUCCESS && count <= INT64_MAX ? (int64_t)count
                                                                                              : UNKNOWN;
}

static int64_t count_retired(const Nvml *nvml, int cause) {
    int (*get)(void *, int, unsigned *, unsigned long long *) =
        dlsym(nvml->library, "nvmlDeviceGetRetiredPages");
    unsigned long long addresses[1];
    unsigned count = 0;
    int code = get ? get(nvml->card, cause, &count, addresses) : -1;
    return code == NVML_SUCCESS || code == NVML_INSUFFICIENT_SIZE ? count : UNKNOWN;
}

static bool has_too_many_sram_errors(const Nvml *nvml) {
    int (*get)(void *, SramStatus *) = dlsym(nvml->library, "nvmlDeviceGetSramEccErrorStatus");
    SramStatus status = {.version = (unsigned)sizeof status | 1U << 24};
    return get && get(nvml->card, &status) == NVML_SUCCESS && status.threshold_exceeded;
}

/* Cards from Ampere on remap rows, and older ones retire pages. */
static void add_repairs(const Nvml *nvml, SensorReadings *sensors) {
    int (*get)(void *, unsigned *, unsigned *, unsigned *, unsigned *) =
        dlsym(nvml->library, "nvmlDeviceGetRemappedRows");
    unsigned corrected = 0, uncorrected = 0, pending = 0, failed = 0;
    if (get && get(nvml->card, &corrected, &uncorrected, &pending, &failed) == NVML_SUCCESS) {
        sensors_add(sensors, SENSOR_REMAPPED, (int64_t)corrected + uncorrected, 1);
        sensors_add(sensors, SENSOR_REMAP_PENDING, pending != 0, 1);
        sensors_add(sensors, SENSOR_BEYOND_REPAIR, failed || has_too_many_sram_errors(nvml), 1);
        return;
    }
    int64_t first = count_retired(nvml, RETIRED_FOR_CORRECTED),
            second = count_retired(nvml, RETIRED_FOR_UNCORRECTED);
    if (first == UNKNOWN || second == UNKNOWN)
        return;
    sensors_add(sensors, SENSOR_REMAPPED, first + second, 1);
    sensors_add(sensors, SENSOR_REMAP_PENDING, nvml_ask(nvml, "nvmlDeviceGetRetiredPagesPendingStatus"), 1);
    sensors_add(sensors, SENSOR_BEYOND_REPAIR, first + second >= MOST_RETIRED_PAGES, 1);
}

/* Some cards answer 0 for a sensor that they lack. */
static int64_t unless_zero(int64_t reading) {
    return reading ? reading : UNKNOWN;
}

static void add_heat(const Nvml *nvml, SensorReadings *sensors) {
    static const char threshold[] = "nvmlDeviceGetTemperatureThreshold";
    sensors_add(sensors, SENSOR_TEMPERATURE,
                nvml_ask_about(nvml, "nvmlDeviceGetTemperature", CORE_TEMPERATURE), 1);
    sensors_add(sensors, SENSOR_TEMPERATURE_LIMIT,
                unless_zero(nvml_ask_about(nvml, threshold, SLOWDOWN_TEMPERATURE)), 1);
    sensors_add(sensors, SENSOR_MEMORY_TEMPERATURE, unless_zero(ask_field(nvml, FIELD_MEMORY_TEMPERATURE)),
                1);
    sensors_add(sensors, SENSOR_MEMORY_TEMPERATURE_LIMIT,
                unless_zero(nvml_ask_about(nvml, threshold, HIGHEST_MEMORY_TEMPERATURE)), 1);
    /* Every driver has the call under this name, which is the older of two. */
    int64_t reasons = nvml_ask_wide(nvml, "nvmlDeviceGetCurrentClocksThrottleReasons");
    if (reasons == UNKNOWN)
        return;
    sensors_add(sensors, SENSOR_HARDWARE_SLOWDOWN, (reasons & HARDWARE_SLOWDOWN) != 0, 1);
    sensors_add(sensors, SENSOR_THERMAL_SLOWDOWN, (reasons & THERMAL_SLOWDOWN) != 0, 1);
    sensors_add(sensors, SENSOR_POWER_BRAKE, (reasons & POWER_BRAKE) != 0, 1);
}

/* A core makes a multiply and an add in each cycle, and the bus moves data twice in each. */
static void add_ratings(const Nvml *nvml, SensorReadings *sensors) {
    int64_t cores = nvml_ask(nvml, "nvmlDeviceGetNumGpuCores"),
            bits = nvml_ask(nvml, "nvmlDeviceGetMemoryBusWidth"),
            core_mhz = nvml_ask_about(nvml, "nvmlDeviceGetMaxClockInfo", CORE_CLOCK),
            memory_mhz = nvml_ask_about(nvml, "nvmlDeviceGetMaxClockInfo", MEMORY_CLOCK);
    if (cores > 0 && core_mhz > 0)
        sensors_add(sensors, SENSOR_RATED_FLOPS, (int64_t)(2e-3 * (double)cores * (double)core_mhz), 1);
    if (bits > 0 && memory_mhz > 0)
        sensors_add(sensors, SENSOR_RATED_BANDWIDTH, (int64_t)(2e-3 * (double)bits / 8 * (double)memory_mhz),
                    1);
}

Link nvml_link(const Nvml *nvml) {
    return (Link){unless_zero(nvml_ask(nvml, "nvmlDeviceGetCurrPcieLinkGeneration")),
                  unless_zero(nvml_ask(nvml, "nvmlDeviceGetCurrPcieLinkWidth"))};
}

void nvml_add_sensors(const Nvml *nvml, SensorReadings *sensors) {
    sensors_add(sensors, SENSOR_LOAD, nvml_load(nvml), 1);
    sensors_add(sensors, SENSOR_CORE_CLOCK, nvml_ask_about(nvml, "nvmlDeviceGetClockInfo", CORE_CLOCK), 1);
    sensors_add(sensors, SENSOR_MEMORY_CLOCK, nvml_ask_about(nvml, "nvmlDeviceGetClockInfo", MEMORY_CLOCK),
                1);
    sensors_add(sensors, SENSOR_POWER, nvml_ask(nvml, "nvmlDeviceGetPowerUsage"), 1000);
    sensors_add(sensors, SENSOR_POWER_LIMIT, nvml_ask(nvml, "nvmlDeviceGetEnforcedPowerLimit"), 1000);
    sensors_add(sensors, SENSOR_ENERGY, nvml_ask_wide(nvml, "nvmlDeviceGetTotalEnergyConsumption"), 1000);
    add_heat(nvml, sensors);
    sensors_add(sensors, SENSOR_PCIE_CARD_GENERATION,
                unless_zero(nvml_ask(nvml, "nvmlDeviceGetMaxPcieLinkGeneration")), 1);
    sensors_add(sensors, SENSOR_PCIE_CARD_WIDTH, unless_zero(nvml_ask(nvml, "nvmlDeviceGetMaxPcieLinkWidth")),
                1);
    sensors_add(sensors, SENSOR_PCIE_REPLAYS, nvml_ask(nvml, "nvmlDeviceGetPcieReplayCounter"), 1);
    sensors_add(sensors, SENSOR_ECC_CORRECTED, count_errors(nvml, CORRECTED, OVER_LIFETIME), 1);
    sensors_add(sensors, SENSOR_ECC_UNCORRECTED, count_errors(nvml, UNCORRECTED, OVER_LIFETIME), 1);
    sensors_add(sensors, SENSOR_ECC_UNCORRECTED_SINCE_RESET, count_errors(nvml, UNCORRECTED, SINCE_RESET), 1);
    add_repairs(nvml, sensors);
    sensors_add(sensors, SENSOR_RECOVERY_ACTION, ask_field(nvml, FIELD_RECOVERY_ACTION), 1);
    /* A MIG instance or a virtual GPU has only a part of what the card is rated for. */
    enum { VIRTUAL_GPU = 2 };
    if (nvml->part == nvml->card && nvml_ask(nvml, "nvmlDeviceGetVirtualizationMode") != VIRTUAL_GPU)
        add_ratings(nvml, sensors);
}
