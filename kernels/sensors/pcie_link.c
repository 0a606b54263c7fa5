#include "kernels/sensors/pcie_link.h"

#include "common/model/card_sysfs.h"
#include "kernels/sensors/sysfs.h"

/* A GPU inside the processor reports 0 or all ones, and a virtual machine's ports claim 32 lanes. */
enum { MOST_LANES = 16 };

static bool is_of_vendor(const char *pci, int64_t vendor) {
    return sysfs_number(SYSFS_CARD "vendor", pci) == vendor;
}

LinkEnds pcie_link_find(const char *pci) {
    TextList path = card_sysfs_path(pci);
    int64_t vendor = sysfs_number(SYSFS_CARD "vendor", pci);
    size_t own = path.count - 1;
    /* Arc and RDNA cards sit behind a switch of their own, whose upstream port makes the link to the slot. */
    if (path.count >= 4 && is_of_vendor(path.items[own - 1], vendor) &&
        is_of_vendor(path.items[own - 2], vendor))
        own -= 2;
    LinkEnds ends;
    text_copy_line(ends.card, sizeof ends.card, path.count ? path.items[own] : "");
    text_copy_line(ends.slot, sizeof ends.slot, path.count && own ? path.items[own - 1] : "");
    text_list_clear(&path);
    return ends;
}

/* `kind` is "current" or "max". */
static Link read_link(const char *pci, const char *kind) {
    static const int64_t whole_gigatransfers[] = {2, 5, 8, 16, 32, 64, 128};
    Link link = {UNKNOWN, *pci ? sysfs_number(SYSFS_CARD "%s_link_width", pci, kind) : UNKNOWN};
    if (link.width < 1 || link.width > MOST_LANES)
        return (Link){UNKNOWN, UNKNOWN};
    int64_t speed = sysfs_number(SYSFS_CARD "%s_link_speed", pci, kind);
    for (size_t i = 0; i < COUNT_OF(whole_gigatransfers); i++)
        if (speed == whole_gigatransfers[i])
            link.generation = (int64_t)i + 1;
    return link;
}

Link pcie_link_now(const LinkEnds *ends) {
    return read_link(ends->card, "current");
}

void pcie_link_add_limits(const LinkEnds *ends, SensorReadings *sensors) {
    Link card = read_link(ends->card, "max"), slot = read_link(ends->slot, "max");
    sensors_add(sensors, SENSOR_PCIE_CARD_GENERATION, card.generation, 1);
    sensors_add(sensors, SENSOR_PCIE_CARD_WIDTH, card.width, 1);
    sensors_add(sensors, SENSOR_PCIE_SLOT_GENERATION, slot.generation, 1);
    sensors_add(sensors, SENSOR_PCIE_SLOT_WIDTH, slot.width, 1);
}
