#include "kernels/sensors/kfd.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernels/sensors/sysfs.h"

#define KFD "class/kfd/kfd/"
/* Every ROCm process has an entry for every card, and a little memory on those that it has only listed. */
#define LEAST_WORKING_MEMORY (32 * MEBIBYTE)

static int64_t location_of(const char *pci, int64_t *domain) {
    int64_t parts[4];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *end;
        parts[i] = strtol(pci, &end, 16) & 0xfffff;
        pci = end + (*end != '\0');
    }
    *domain = parts[0];
    return parts[1] << 8 | parts[2] << 3 | parts[3];
}

int64_t kfd_find_card(const char *pci) {
    int64_t domain, location = location_of(pci, &domain), id = UNKNOWN;
    size_t matches = 0;
    TextList nodes = sysfs_find(KFD "topology/nodes/*");
    for (size_t i = 0; i < nodes.count; i++) {
        char *properties = sysfs_text("%s/properties", nodes.items[i]);
        int64_t its_id = sysfs_number("%s/gpu_id", nodes.items[i]),
                its_domain = sysfs_field(properties, "domain ");
        if (its_id > 0 && sysfs_field(properties, "location_id ") == location &&
            (its_domain == domain || its_domain == UNKNOWN)) {
            id = its_id;
            matches++;
        }
        free(properties);
    }
    text_list_clear(&nodes);
    return matches == 1 ? id : UNKNOWN;
}

static bool works_on(const char *process, int64_t id) {
    if (sysfs_number("%s/vram_%" PRId64, process, id) >= LEAST_WORKING_MEMORY)
        return true;
    TextList queues = sysfs_find("%s/queues/*/gpuid", process);
    bool found = false;
    for (size_t i = 0; !found && i < queues.count; i++)
        found = sysfs_number("%s", queues.items[i]) == id;
    text_list_clear(&queues);
    return found;
}

int64_t kfd_count_processes(int64_t id) {
    TextList folder = sysfs_find(KFD "proc"), processes = sysfs_find(KFD "proc/*");
    int64_t count = folder.count ? 0 : UNKNOWN;
    for (size_t i = 0; i < processes.count; i++)
        count += works_on(processes.items[i], id);
    text_list_clear(&folder);
    text_list_clear(&processes);
    return count;
}
