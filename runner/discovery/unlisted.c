#include "runner/discovery/unlisted.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/model/card_sysfs.h"
#include "runner/discovery/unlisted_reason.h"

typedef struct {
    const Inventory *inventory;
    PciGpu *gpus;
    size_t count;
    bool *listed; /* one for each of gpus */
} Bus;

/* The ordinal key starts with the vendor's id. */
static bool is_card_of(const Device *device, uint16_t vendor) {
    return device->type != DEVICE_CPU && strtoul(device->keys[KEY_ORDINAL], NULL, 16) == vendor;
}

static bool share_platform(const Device *a, const Device *b) {
    return text_equal(a->library, b->library) && text_equal(a->platform, b->platform);
}

static const char *past_domain(const char *address) {
    return address + strcspn(address, ":");
}

/* AMD's older query has no domain, so cards that differ only in that all seem to be in domain 0. */
static bool may_be_at(const Device *device, const PciGpu *gpu) {
    return gpu->vendor == PCI_VENDOR_AMD && is_card_of(device, PCI_VENDOR_AMD) &&
           strncmp(device->pci, "0000:", 5) == 0 &&
           text_equal(past_domain(device->pci), past_domain(gpu->address));
}

static void mark_by_address(Bus *bus, const Device *device) {
    /* If one platform lists N devices at an address, they are N different cards. */
    size_t earlier = 0;
    for (const Device *other = bus->inventory->devices; other < device; other++)
        earlier += share_platform(other, device) && text_equal(other->pci, device->pci);
    for (size_t i = 0; i < bus->count; i++) {
        const PciGpu *gpu = &bus->gpus[i];
        if (text_equal(device->pci, gpu->address) || (!gpu->for_guests && may_be_at(device, gpu))) {
            bus->listed[i] = true;
            if (earlier-- == 0)
                return;
        }
    }
}

/* Counts a vendor's cards on platforms that give no PCI address. Two platforms most likely list the same
 * cards, so this is the largest count and not the sum. */
static size_t count_without_address(const Inventory *inventory, uint16_t vendor) {
    const Device *end = inventory->devices + inventory->device_count;
    size_t most = 0;
    for (const Device *device = inventory->devices; device < end; device++) {
        if (*device->pci || !is_card_of(device, vendor))
            continue;
        size_t count = 0;
        for (const Device *other = inventory->devices; other < end; other++)
            count += share_platform(other, device) && is_card_of(other, vendor);
        most = MAX(most, count);
    }
    return most;
}

static size_t count_listed(const Bus *bus, uint16_t vendor) {
    size_t count = 0;
    for (size_t i = 0; i < bus->count; i++)
        count += bus->listed[i] && bus->gpus[i].vendor == vendor;
    return count;
}

/* A card with no kernel driver cannot be the one that is listed. */
static void mark_by_count(Bus *bus, bool integrated) {
    for (size_t i = 0; i < bus->count; i++) {
        const PciGpu *gpu = &bus->gpus[i];
        if (gpu->integrated == integrated && *gpu->driver && !gpu->for_guests &&
            count_listed(bus, gpu->vendor) < count_without_address(bus->inventory, gpu->vendor))
            bus->listed[i] = true;
    }
}

/* Beside another GPU, an integrated one is rarely meant for computing. */
static bool integrated_gpu_matters(const Bus *bus) {
    for (size_t i = 0; i < bus->count; i++)
        if (!bus->gpus[i].integrated && !bus->gpus[i].for_guests)
            return false;
    for (size_t i = 0; i < bus->inventory->device_count; i++)
        if (bus->inventory->devices[i].type == DEVICE_GPU)
            return false;
    return true;
}

static void describe(const PciGpu *gpu, Device *device) {
    *device = (Device){.type = DEVICE_GPU, .platform_key = "pci"};
    char *name = pci_gpu_name(gpu), *key = device->keys[KEY_PCI];
    text_copy_line(device->name, sizeof device->name, name);
    text_copy_line(device->vendor, sizeof device->vendor, pci_vendor_name(gpu));
    text_copy_line(device->pci, sizeof device->pci, gpu->address);
    text_copy_line(key, DEVICE_KEY_SIZE, gpu->address);
    for (char *mark = key; (mark = strpbrk(mark, ":."));)
        *mark = '-';
    device_id_for_key(device, key, device->id);
    card_sysfs_identify(device);
    free(name);
}

static void explain(const Bus *bus, const PciGpu *gpu, UnlistedGpu *card) {
    UnlistedFacts facts = {
        .gpu = gpu, .inventory = bus->inventory, .vendor_is_listed = count_listed(bus, gpu->vendor) > 0};
    for (size_t i = 0; i < bus->count; i++)
        facts.driver_card_count += !bus->gpus[i].for_guests && text_equal(bus->gpus[i].driver, gpu->driver);
    bool guessed = *gpu->driver && count_without_address(bus->inventory, gpu->vendor);
    char *cause = unlisted_reason_find(&facts, &card->card_failed);
    char *line =
        xasprintf("%s%s", cause,
                  guessed ? " (OpenCL gives no PCI addresses, so the card may be one of its siblings)" : "");
    text_copy_line(card->cause, sizeof card->cause, line);
    free(line);
    free(cause);
}

UnlistedGpu *unlisted_find_gpus(const Inventory *inventory, size_t *count) {
    Bus bus = {.inventory = inventory};
    bus.gpus = pci_list_gpus(&bus.count);
    bus.listed = xcalloc(bus.count, sizeof *bus.listed);
    for (size_t i = 0; i < inventory->device_count; i++)
        if (inventory->devices[i].type != DEVICE_CPU)
            mark_by_address(&bus, &inventory->devices[i]);
    mark_by_count(&bus, false);
    mark_by_count(&bus, true);

    UnlistedGpu *cards = NULL;
    *count = 0;
    for (size_t i = 0; i < bus.count; i++) {
        const PciGpu *gpu = &bus.gpus[i];
        if (bus.listed[i] || gpu->for_guests || (gpu->integrated && !integrated_gpu_matters(&bus)))
            continue;
        UnlistedGpu *card = APPEND(cards, *count);
        describe(gpu, &card->device);
        explain(&bus, gpu, card);
    }
    free(bus.listed);
    free(bus.gpus);
    return cards;
}
