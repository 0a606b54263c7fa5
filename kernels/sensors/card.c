#include "kernels/sensors/card.h"

#include "kernels/sensors/kfd.h"
#include "kernels/sensors/sysfs.h"
#include "kernels/sensors/sysfs_card.h"

enum { NVIDIA_VENDOR_ID = 0x10de };

void card_open(CardReader *card, const Device *device) {
    *card = (CardReader){.device = *device, .kfd_id = UNKNOWN};
    if (device->type == DEVICE_CPU)
        return;
    card->in_sysfs = *device->pci;
    if (text_equal(device->platform_key, "nvidia") ||
        (card->in_sysfs && sysfs_number(SYSFS_CARD "vendor", device->pci) == NVIDIA_VENDOR_ID))
        card->nvml = nvml_open(device);
    if (card->nvml) {
        card->traits = nvml_traits(card->nvml);
    } else if (card->in_sysfs) {
        card->kfd_id = kfd_find_card(device->pci);
        /* Mesa's drivers do not use ROCm's kernel driver, so it does not list their processes. */
        card->traits.lists_this_process = text_equal(device->platform_key, "amd");
    }
    card->traits.display |= card->in_sysfs && sysfs_card_has_display(device->pci);
}

void card_close(CardReader *card) {
    nvml_close(card->nvml);
    card->nvml = NULL;
}

CardUsage card_use(const CardReader *card) {
    if (card->nvml)
        return nvml_use(card->nvml);
    if (!card->in_sysfs)
        return (CardUsage){.processes = UNKNOWN, .used_memory = UNKNOWN, .load = UNKNOWN};
    CardUsage use = sysfs_card_use(card->device.pci);
    if (card->kfd_id != UNKNOWN)
        use.processes = kfd_count_processes(card->kfd_id);
    return use;
}

int64_t card_free_memory(const CardReader *card) {
    if (card->device.limits.features & FEATURE_SHARED_MEMORY)
        return UNKNOWN;
    return card->nvml       ? nvml_free_memory(card->nvml)
           : card->in_sysfs ? sysfs_card_free_memory(card->device.pci)
                            : UNKNOWN;
}

json_t *card_sensors(const CardReader *card) {
    SensorReadings sensors = {0};
    if (card->nvml)
        nvml_add_sensors(card->nvml, &sensors);
    if (card->in_sysfs)
        sysfs_card_add_sensors(card->device.pci, &sensors);
    return sensors_to_json(&sensors);
}
