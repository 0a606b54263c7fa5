#include "kernels/sensors/device_keys.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/random.h"
#include "kernels/sensors/sysfs.h"

static void set_platform_key(Device *device) {
    /* Vendors rename their platforms: Intel's has been "OpenCL", "HD Graphics" and "Graphics". */
    static const struct {
        const char *part, *key;
    } known[] = {{"rusticl", "rusticl"},         {"clover", "clover"}, {"nvidia", "nvidia"},
                 {"portable computing", "pocl"}, {"intel", "intel"},   {"amd ", "amd"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcasestr(device->platform, known[i].part)) {
            snprintf(device->platform_key, sizeof device->platform_key, "%s", known[i].key);
            return;
        }
    size_t length = 0;
    for (const char *at = device->platform; *at && length < 16; at++)
        if (isascii(*at) && isalpha(*at))
            device->platform_key[length++] = (char)tolower(*at);
    snprintf(device->platform_key + length, sizeof device->platform_key - length, "%s",
             length ? "" : "opencl");
}

/* The model's PCI id, so that another model in the same slot is another card; 0 if sysfs does not say. */
static unsigned read_pci_device_id(const char *address) {
    int64_t id = sysfs_number(SYSFS_CARD "device", address);
    return id == UNKNOWN ? 0 : (unsigned)id & 0xffff;
}

static void set_card_keys(Device *device, uint32_t vendor_id) {
    /* Hashed, because drivers put the part that tells cards apart at different places in the UUID. */
    if (*device->uuid)
        snprintf(device->keys[KEY_UUID], DEVICE_KEY_SIZE, "%012" PRIx64, hash_text(0, device->uuid) >> 16);
    if (*device->pci) {
        char *key = device->keys[KEY_PCI];
        snprintf(key, DEVICE_KEY_SIZE, "pci-%s-%04" PRIx32 "-%04x", device->pci, vendor_id,
                 read_pci_device_id(device->pci));
        for (char *colon = key; (colon = strchr(colon, ':'));)
            *colon = '-';
    }
}

/* Drops a key that two devices share, such as the PCI address of one card's partitions. */
static void drop_shared_keys(Device *devices, size_t count, KeyKind kind) {
    for (size_t i = 0; i < count; i++) {
        bool shared = false;
        for (size_t later = i + 1; later < count && *devices[i].keys[kind]; later++)
            if (text_equal(devices[i].keys[kind], devices[later].keys[kind])) {
                *devices[later].keys[kind] = '\0';
                shared = true;
            }
        if (shared)
            *devices[i].keys[kind] = '\0';
    }
}

void device_keys_assign(Device *devices, const uint32_t *vendor_ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Device *device = &devices[i];
        /* The host's processor is no card: its UUID and vendor id change from one driver to the next. */
        bool is_card = device->type != DEVICE_CPU;
        set_platform_key(device);
        if (is_card)
            set_card_keys(device, vendor_ids[i]);

        size_t ordinal = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            ordinal +=
                devices[earlier].type == device->type && (!is_card || vendor_ids[earlier] == vendor_ids[i]);
        if (is_card)
            snprintf(device->keys[KEY_ORDINAL], DEVICE_KEY_SIZE, "%04" PRIx32 "-%s-%zu", vendor_ids[i],
                     device_type_name(device->type), ordinal);
        else
            snprintf(device->keys[KEY_ORDINAL], DEVICE_KEY_SIZE, "cpu-%zu", ordinal);
    }
    drop_shared_keys(devices, count, KEY_UUID);
    drop_shared_keys(devices, count, KEY_PCI);
    for (size_t i = 0; i < count; i++)
        device_id_for_key(&devices[i], device_strongest_key(&devices[i]), devices[i].id);
}
