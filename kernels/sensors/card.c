#include "kernels/sensors/card.h"

#include <string.h>
#include <sys/param.h>

#include "common/model/card_sysfs.h"
#include "kernels/sensors/nvml_sensors.h"
#include "kernels/sensors/sysfs.h"
#include "kernels/sensors/sysfs_card.h"

enum { NVIDIA_VENDOR_ID = 0x10de, AMD_VENDOR_ID = 0x1002, INTEL_VENDOR_ID = 0x8086 };

static void find_folder(const Device *device, char *folder, size_t size) {
    TextList path = card_sysfs_path(device->pci);
    text_copy_line(folder, size, path.count ? path.items[path.count - 1] : "");
    text_list_clear(&path);
}

bool card_is_asleep(const Device *device) {
    char folder[sizeof device->pci];
    find_folder(device, folder, sizeof folder);
    bool is_asleep = *folder && sysfs_card_is_asleep(folder);
    /* NVML wakes all of NVIDIA's cards as it starts. */
    TextList cards = sysfs_find("bus/pci/drivers/nvidia/*:*");
    for (size_t i = 0; text_equal(device->platform_key, "nvidia") && i < cards.count; i++)
        is_asleep |= sysfs_card_is_asleep(basename(cards.items[i]));
    text_list_clear(&cards);
    return is_asleep;
}

void card_open(CardReader *card, const Device *device) {
    *card = (CardReader){.device = *device, .kfd = {UNKNOWN, UNKNOWN}};
    if (device->type == DEVICE_CPU)
        return;
    find_folder(device, card->folder, sizeof card->folder);
    int64_t vendor = *card->folder ? sysfs_number(SYSFS_CARD "vendor", card->folder) : UNKNOWN;
    if (text_equal(device->platform_key, "nvidia") || vendor == NVIDIA_VENDOR_ID)
        card->nvml = nvml_open(device);
    if (card->nvml) {
        card->traits = nvml_traits(card->nvml);
    } else if (*card->folder) {
        card->kfd = kfd_find_card(device->pci);
        card->has_drm = vendor == AMD_VENDOR_ID || vendor == INTEL_VENDOR_ID;
        card->is_partition = sysfs_card_is_partitioned(card->folder);
        /* Mesa's drivers do not use ROCm's kernel driver, so it does not list their processes. */
        card->traits.lists_this_process = text_equal(device->platform_key, "amd");
    }
    card->link = pcie_link_find(card->folder);
    card->traits.display |= *card->folder && sysfs_card_has_display(card->folder);
}

void card_close(CardReader *card) {
    nvml_close(card->nvml);
    card->nvml = NULL;
    drm_clients_clear(&card->clients);
}

CardUsage card_use(CardReader *card) {
    if (card->nvml)
        return nvml_use(card->nvml);
    /* The load and memory of a whole card would show one partition's job on all the others. */
    CardUsage use = *card->folder && !card->is_partition
                        ? sysfs_card_use(card->folder)
                        : (CardUsage){.processes = UNKNOWN, .used_memory = UNKNOWN, .load = UNKNOWN};
    if (card->kfd.id != UNKNOWN)
        use.processes = kfd_count_processes(card->kfd.id);
    if (card->has_drm && !card->is_partition) {
        CardUsage clients = drm_clients_sample(&card->clients, card->folder);
        use.processes = MAX(use.processes, 0) + clients.processes;
        use.load = use.load == UNKNOWN ? clients.load : use.load;
        use.has_graphics = clients.has_graphics;
    }
    return use;
}

int64_t card_free_memory(const CardReader *card) {
    if (card->device.limits.features & FEATURE_SHARED_MEMORY)
        return UNKNOWN;
    return card->nvml                             ? nvml_free_memory(card->nvml)
           : *card->folder && !card->is_partition ? sysfs_card_free_memory(card->folder)
                                                  : UNKNOWN;
}

Link card_link(const CardReader *card) {
    Link link = card->nvml ? nvml_link(card->nvml) : (Link){UNKNOWN, UNKNOWN};
    return link.width == UNKNOWN ? pcie_link_now(&card->link) : link;
}

SensorReadings card_sensors(const CardReader *card) {
    SensorReadings sensors = {0};
    Link link = card_link(card);
    sensors_add(&sensors, SENSOR_PCIE_GENERATION, link.generation, 1);
    sensors_add(&sensors, SENSOR_PCIE_WIDTH, link.width, 1);
    if (card->nvml)
        nvml_add_sensors(card->nvml, &sensors);
    if (*card->folder)
        sysfs_card_add_sensors(card->folder, &sensors);
    pcie_link_add_limits(&card->link, &sensors);
    /* Mesa's compilers, a partition and a GPU on the host's memory reach much less than the rating. */
    if (card->kfd.node != UNKNOWN && text_equal(card->device.platform_key, "amd") && !card->is_partition &&
        !(card->device.limits.features & FEATURE_SHARED_MEMORY))
        kfd_add_ratings(card->kfd, &sensors);
    return sensors;
}
