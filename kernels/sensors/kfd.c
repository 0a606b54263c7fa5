#include "kernels/sensors/kfd.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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

typedef struct {
    int64_t number, id, location, domain;
} Node;

static int by_number(const void *a, const void *b) {
    int64_t left = ((const Node *)a)->number, right = ((const Node *)b)->number;
    return (left > right) - (left < right);
}

/* The GPUs at that bus, device and function in any domain, in the order in which ROCm lists them. The caller
 * frees the array. */
static Node *list_nodes(int64_t location, size_t *count) {
    TextList folders = sysfs_find(KFD "topology/nodes/*");
    Node *nodes = xcalloc(folders.count, sizeof *nodes);
    *count = 0;
    for (size_t i = 0; i < folders.count; i++) {
        char *properties = sysfs_text("%s/properties", folders.items[i]);
        Node node = {strtol(basename(folders.items[i]), NULL, 10),
                     sysfs_number("%s/gpu_id", folders.items[i]), sysfs_field(properties, "location_id "),
                     sysfs_field(properties, "domain ")};
        if (node.id > 0 && node.location == location)
            nodes[(*count)++] = node;
        free(properties);
    }
    text_list_clear(&folders);
    qsort(nodes, *count, sizeof *nodes, by_number);
    return nodes;
}

KfdCard kfd_find_card(const char *pci) {
    int64_t domain;
    size_t count, matches = 0;
    Node *nodes = list_nodes(location_of(pci, &domain), &count);
    KfdCard card = {UNKNOWN, UNKNOWN};
    for (const Node *node = nodes; node < nodes + count; node++)
        if (node->domain == domain || node->domain == UNKNOWN)
            card = matches++ ? (KfdCard){UNKNOWN, UNKNOWN} : (KfdCard){node->id, node->number};
    free(nodes);
    return card;
}

/* The address of the device that ROCm lists in that place among `alike` ones with one address. */
static void mend_address(Device *device, size_t place, size_t alike) {
    int64_t domain;
    size_t count;
    Node *nodes = list_nodes(location_of(device->pci, &domain), &count);
    if (count == alike) {
        char *whole = xasprintf("%04" PRIx64 "%s", MAX(nodes[place].domain, 0), strchr(device->pci, ':'));
        text_copy_line(device->pci, sizeof device->pci, whole);
        free(whole);
    } else if (count || alike > 1) {
        /* Some cards are hidden from this process. No address is better than a sibling's. */
        *device->pci = '\0';
    }
    free(nodes);
}

void kfd_mend_addresses(Device *devices, size_t count) {
    TextList given = {0};
    for (size_t i = 0; i < count; i++)
        text_list_add(&given, text_equal(devices[i].platform_key, "amd") ? devices[i].pci : "");
    for (size_t own = 0; own < count; own++) {
        size_t place = 0, alike = 0;
        for (size_t i = 0; i < count; i++) {
            alike += text_equal(given.items[i], given.items[own]);
            place += text_equal(given.items[i], given.items[own]) && i < own;
        }
        if (strncmp(given.items[own], "0000:", strlen("0000:")) == 0)
            mend_address(&devices[own], place, alike);
    }
    text_list_clear(&given);
}

/* These are the least that any generation gives: 16 lanes in a SIMD, and two transfers in a cycle. */
void kfd_add_ratings(KfdCard card, SensorReadings *sensors) {
    char *core = sysfs_text(KFD "topology/nodes/%" PRId64 "/properties", card.node),
         *memory = sysfs_text(KFD "topology/nodes/%" PRId64 "/mem_banks/0/properties", card.node);
    double simds = (double)sysfs_field(core, "simd_count "), bits = (double)sysfs_field(memory, "width "),
           core_mhz = (double)sysfs_field(core, "max_engine_clk_fcompute "),
           memory_mhz = (double)sysfs_field(memory, "mem_clk_max ");
    if (simds > 0 && core_mhz > 0)
        sensors_add(sensors, SENSOR_RATED_FLOPS, (int64_t)(2e-3 * 16 * simds * core_mhz), 1);
    if (bits > 0 && memory_mhz > 0)
        sensors_add(sensors, SENSOR_RATED_BANDWIDTH, (int64_t)(2e-3 * bits / 8 * memory_mhz), 1);
    free(core);
    free(memory);
}

bool kfd_lists_process(int64_t pid) {
    TextList found = sysfs_find(KFD "proc/%" PRId64, pid);
    bool is_listed = found.count;
    text_list_clear(&found);
    return is_listed;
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
