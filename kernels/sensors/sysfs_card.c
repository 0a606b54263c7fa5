#include "kernels/sensors/sysfs_card.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "kernels/sensors/sysfs.h"

bool sysfs_card_has_display(const char *pci) {
    TextList connectors = sysfs_find(SYSFS_CARD "drm/card*/card*-*/status", pci);
    bool connected = false;
    for (size_t i = 0; !connected && i < connectors.count; i++) {
        char *status = sysfs_text("%s", connectors.items[i]);
        connected = text_equal(text_trim(status), "connected") && !strstr(connectors.items[i], "-Writeback-");
        free(status);
    }
    text_list_clear(&connectors);
    return connected;
}

CardUsage sysfs_card_use(const char *pci) {
    return (CardUsage){.processes = UNKNOWN,
                       .used_memory = sysfs_number(SYSFS_CARD "mem_info_vram_used", pci),
                       .load = sysfs_number(SYSFS_CARD "gpu_busy_percent", pci)};
}

int64_t sysfs_card_free_memory(const char *pci) {
    int64_t total = sysfs_number(SYSFS_CARD "mem_info_vram_total", pci),
            used = sysfs_number(SYSFS_CARD "mem_info_vram_used", pci);
    return total <= 0 || used == UNKNOWN ? UNKNOWN : MAX(total - used, 0);
}

bool sysfs_card_is_asleep(const char *pci) {
    char *status = sysfs_text(SYSFS_CARD "power/runtime_status", pci);
    bool is_asleep = strncmp(status, "suspend", strlen("suspend")) == 0;
    free(status);
    return is_asleep;
}

bool sysfs_card_is_partitioned(const char *pci) {
    char *mode = sysfs_text(SYSFS_CARD "current_compute_partition", pci);
    bool is_partitioned = strstr(mode, "PX") && !strstr(mode, "SPX");
    free(mode);
    return is_partitioned;
}

/* amdgpu counts for each block of the chip, since it was loaded. Poisoned memory counts as deferred. */
static void add_error_counts(const char *pci, SensorReadings *sensors) {
    TextList blocks = sysfs_find(SYSFS_CARD "ras/aca_*", pci);
    if (!blocks.count)
        blocks = sysfs_find(SYSFS_CARD "ras/*_err_count", pci);
    int64_t corrected = 0, uncorrected = 0;
    /* A block that is being reset answers with a sentence. A sum without it would seem to rise later. */
    bool is_whole = blocks.count;
    for (size_t i = 0; i < blocks.count; i++) {
        char *text = sysfs_text("%s", blocks.items[i]);
        int64_t counts[] = {sysfs_field(text, "ce:"), sysfs_field(text, "ue:"), sysfs_field(text, "de:")};
        is_whole &= counts[0] != UNKNOWN && counts[1] != UNKNOWN;
        for (size_t kind = 0; kind < COUNT_OF(counts); kind++)
            *(kind ? &uncorrected : &corrected) += MIN(MAX(counts[kind], 0), (int64_t)UINT32_MAX);
        free(text);
    }
    text_list_clear(&blocks);
    sensors_add(sensors, SENSOR_ECC_CORRECTED, is_whole ? corrected : UNKNOWN, 1);
    sensors_add(sensors, SENSOR_ECC_UNCORRECTED, is_whole ? uncorrected : UNKNOWN, 1);
}

/* One line for each page. */
static int64_t count_bad_pages(const char *pci) {
    TextList found = sysfs_find(SYSFS_CARD "ras/gpu_vram_bad_pages", pci);
    char *pages = sysfs_text(SYSFS_CARD "ras/gpu_vram_bad_pages", pci);
    int64_t count = found.count ? 0 : UNKNOWN;
    for (const char *at = pages; (at = strstr(at, " : 0x")); at++)
        count++;
    free(pages);
    text_list_clear(&found);
    return count;
}

/* A card without an edge sensor, such as an MI300, has its junction's as the second. */
static void add_temperature(const char *pci, int number, Sensor sensor, Sensor limit,
                            SensorReadings *sensors) {
    int64_t reading = sysfs_number(SYSFS_CARD "hwmon/hwmon*/temp%d_input", pci, number);
    if (reading == UNKNOWN || sensors->has[sensor])
        return;
    int64_t most = sysfs_number(SYSFS_CARD "hwmon/hwmon*/temp%d_crit", pci, number);
    sensors_add(sensors, sensor, reading, 1000);
    sensors_add(sensors, limit, most ? most : UNKNOWN, 1000);
}

void sysfs_card_add_sensors(const char *pci, SensorReadings *sensors) {
    /* The first file that can be read counts. */
    static const struct {
        Sensor sensor;
        const char *file;
        int64_t divisor;
    } files[] = {
        {SENSOR_LOAD, "gpu_busy_percent", 1},
        {SENSOR_PCIE_REPLAYS, "pcie_replay_count", 1},
        {SENSOR_POWER, "hwmon/hwmon*/power1_average", 1000000},
        {SENSOR_POWER, "hwmon/hwmon*/power1_input", 1000000},
        {SENSOR_POWER_LIMIT, "hwmon/hwmon*/power1_cap", 1000000},
        {SENSOR_POWER_LIMIT, "hwmon/hwmon*/power1_max", 1000000},
        {SENSOR_CORE_CLOCK, "hwmon/hwmon*/freq1_input", 1000000},
        {SENSOR_CORE_CLOCK, "drm/card*/gt_act_freq_mhz", 1},
        {SENSOR_CORE_CLOCK, "tile0/gt0/freq0/act_freq", 1},
        {SENSOR_MEMORY_CLOCK, "hwmon/hwmon*/freq2_input", 1000000},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        sensors_add(sensors, files[i].sensor, sysfs_number(SYSFS_CARD "%s", pci, files[i].file),
                    files[i].divisor);
    add_temperature(pci, 1, SENSOR_TEMPERATURE, SENSOR_TEMPERATURE_LIMIT, sensors);
    add_temperature(pci, 2, SENSOR_TEMPERATURE, SENSOR_TEMPERATURE_LIMIT, sensors);
    add_temperature(pci, 3, SENSOR_MEMORY_TEMPERATURE, SENSOR_MEMORY_TEMPERATURE_LIMIT, sensors);
    add_error_counts(pci, sensors);
    sensors_add(sensors, SENSOR_REMAPPED, count_bad_pages(pci), 1);
}
