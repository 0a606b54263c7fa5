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

/* amdgpu counts for each block of the chip, since it was loaded. */
static int64_t count_errors(const char *pci, const char *kind) {
    TextList blocks = sysfs_find(SYSFS_CARD "ras/*_err_count", pci);
    int64_t sum = UNKNOWN;
    for (size_t i = 0; i < blocks.count; i++) {
        char *text = sysfs_text("%s", blocks.items[i]);
        int64_t count = sysfs_field(text, kind);
        if (count != UNKNOWN)
            sum = MAX(sum, 0) + MIN(count, (int64_t)UINT32_MAX);
        free(text);
    }
    text_list_clear(&blocks);
    return sum;
}

static int64_t link_generation(const char *pci) {
    static const int64_t whole_gigatransfers[] = {2, 5, 8, 16, 32, 64, 128};
    int64_t speed = sysfs_number(SYSFS_CARD "current_link_speed", pci);
    for (size_t i = 0; i < COUNT_OF(whole_gigatransfers); i++)
        if (speed == whole_gigatransfers[i])
            return (int64_t)i + 1;
    return UNKNOWN;
}

void sysfs_card_add_sensors(const char *pci, SensorReadings *sensors) {
    /* The first file that can be read counts. */
    static const struct {
        Sensor sensor;
        const char *file;
        int64_t divisor;
    } files[] = {
        {SENSOR_TEMPERATURE, "hwmon/hwmon*/temp1_input", 1000},
        {SENSOR_TEMPERATURE, "hwmon/hwmon*/temp2_input", 1000},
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
    sensors_add(sensors, SENSOR_ECC_CORRECTED, count_errors(pci, "ce:"), 1);
    sensors_add(sensors, SENSOR_ECC_UNCORRECTED, count_errors(pci, "ue:"), 1);
    sensors_add(sensors, SENSOR_PCIE_GENERATION, link_generation(pci), 1);
    /* A GPU inside the processor has no link, and reports 0 or all ones. */
    int64_t width = sysfs_number(SYSFS_CARD "current_link_width", pci);
    sensors_add(sensors, SENSOR_PCIE_WIDTH, width >= 1 && width <= 32 ? width : UNKNOWN, 1);
}
