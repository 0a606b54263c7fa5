#include "kernels/harness/free_memory.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

static uint64_t ask_nvml(const char *pci) {
    /* The library stays loaded: a worker is short-lived. */
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!nvml)
        return 0;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2"), (*stop)(void) = dlsym(nvml, "nvmlShutdown");
    int (*find)(const char *, void **) = dlsym(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    int (*measure)(void *, NvmlMemory *) = dlsym(nvml, "nvmlDeviceGetMemoryInfo");
    if (!start || !stop || !find || !measure || start() != 0)
        return 0;
    void *card;
    NvmlMemory memory;
    bool known = find(pci, &card) == 0 && measure(card, &memory) == 0;
    stop();
    return known ? MAX(memory.free, 1) : 0;
}

static uint64_t read_sysfs(const char *pci, const char *name) {
    char path[96], line[32] = "";
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/%s", pci, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    uint64_t number = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return number;
}

static uint64_t ask_amdgpu(const char *pci) {
    uint64_t total = read_sysfs(pci, "mem_info_vram_total"), used = read_sysfs(pci, "mem_info_vram_used");
    return total > used ? total - used : total > 0;
}

uint64_t free_memory_of(const Device *device) {
    if (!*device->pci || device->limits.features & FEATURE_SHARED_MEMORY)
        return 0;
    uint64_t bytes =
        text_equal(device->platform_key, "nvidia") ? ask_nvml(device->pci) : ask_amdgpu(device->pci);
    /* A partition of a card has less than the card. */
    return MIN(bytes, device->limits.global_memory);
}
