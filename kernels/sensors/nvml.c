#include "kernels/sensors/nvml.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/param.h>

#include "kernels/sensors/nvml_call.h"

/* As in nvml.h, which is not needed to build. */
typedef struct {
    unsigned pid;
    unsigned long long used_memory; /* all ones if unknown */
    unsigned gpu_instance, compute_instance;
} NvmlProcess;

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} NvmlMemoryV2;

enum { MAX_PROCESSES = 256 };
/* Browsers and compositors are listed as computing too. One that holds more than this is taken for a job. */
#define MOST_DESKTOP_MEMORY (1024ULL << 20)

static void *find_handle(const Nvml *nvml, const char *function, const char *prefix, const char *key) {
    int (*find)(const char *, void **) = dlsym(nvml->library, function);
    char *name = xasprintf("%s%s", prefix, key);
    void *handle = NULL;
    bool found = find && *key && find(name, &handle) == NVML_SUCCESS;
    free(name);
    return found ? handle : NULL;
}

static bool is_partitioned(const Nvml *nvml) {
    int (*get)(void *, unsigned *, unsigned *) = dlsym(nvml->library, "nvmlDeviceGetMigMode");
    unsigned current = 0, pending = 0;
    return get && get(nvml->card, &current, &pending) == NVML_SUCCESS && current;
}

Nvml *nvml_open(const Device *device) {
    /* The library stays loaded: a worker is short-lived. */
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
    if (!start || start() != NVML_SUCCESS)
        return NULL;
    Nvml *nvml = xmalloc(sizeof *nvml);
    *nvml = (Nvml){.library = library};
    nvml->card = find_handle(nvml, "nvmlDeviceGetHandleByPciBusId_v2", "", device->pci);
    if (!nvml->card)
        nvml->card = find_handle(nvml, "nvmlDeviceGetHandleByUUID", "GPU-", device->uuid);
    if (!nvml->card) {
        nvml_close(nvml);
        return NULL;
    }
    /* Users of another MIG instance do not compete with this one. */
    nvml->part = is_partitioned(nvml) ? find_handle(nvml, "nvmlDeviceGetHandleByUUID", "MIG-", device->uuid)
                                      : nvml->card;
    nvml->is_numa_node = nvml_ask(nvml, "nvmlDeviceGetNumaNodeId") != UNKNOWN;
    return nvml;
}

void nvml_close(Nvml *nvml) {
    int (*stop)(void) = nvml ? dlsym(nvml->library, "nvmlShutdown") : NULL;
    if (stop)
        stop();
    free(nvml);
}

static void ask_text(const Nvml *nvml, const char *function, char *text, size_t size) {
    int (*get)(void *, char *, unsigned) = dlsym(nvml->library, function);
    char answer[128] = "";
    if (get && get(nvml->card, answer, sizeof answer - 1) == NVML_SUCCESS)
        text_copy_line(text, size, answer);
}

CardIdentity nvml_identity(const Nvml *nvml) {
    int64_t index = nvml_ask(nvml, "nvmlDeviceGetIndex");
    CardIdentity card = {.has_index = index != UNKNOWN, .index = MAX(index, 0)};
    ask_text(nvml, "nvmlDeviceGetSerial", card.serial, sizeof card.serial);
    ask_text(nvml, "nvmlDeviceGetBoardPartNumber", card.board, sizeof card.board);
    ask_text(nvml, "nvmlDeviceGetVbiosVersion", card.vbios, sizeof card.vbios);
    return card;
}

int64_t nvml_module(const Nvml *nvml) {
    return nvml_ask(nvml, "nvmlDeviceGetModuleId");
}

/* Unlike the first version, this does not count what the driver reserves as used. */
static bool measure_without_reserve(const Nvml *nvml, NvmlMemoryV2 *memory) {
    int (*get)(void *, NvmlMemoryV2 *) = dlsym(nvml->library, "nvmlDeviceGetMemoryInfo_v2");
    *memory = (NvmlMemoryV2){.version = (unsigned)sizeof *memory | 2U << 24};
    return get && nvml->part && get(nvml->part, memory) == NVML_SUCCESS;
}

static bool measure(const Nvml *nvml, NvmlMemory *memory) {
    NvmlMemoryV2 newer;
    if (measure_without_reserve(nvml, &newer)) {
        *memory = (NvmlMemory){newer.total, newer.free, newer.used};
    } else {
        int (*get)(void *, NvmlMemory *) = dlsym(nvml->library, "nvmlDeviceGetMemoryInfo");
        if (!get || !nvml->part || get(nvml->part, memory) != NVML_SUCCESS)
            return false;
    }
    return memory->total <= INT64_MAX && MAX(memory->free, memory->used) <= memory->total;
}

CardTraits nvml_traits(const Nvml *nvml) {
    NvmlMemoryV2 memory;
    return (CardTraits){.exclusive = nvml_ask(nvml, "nvmlDeviceGetComputeMode") > 0,
                        .display = nvml_ask(nvml, "nvmlDeviceGetDisplayActive") > 0,
                        .lists_this_process = true,
                        .idles_empty = measure_without_reserve(nvml, &memory)};
}

/* `kind` is "Compute" or "Graphics". Returns the count; if that is over MAX_PROCESSES, `list` is
 * not filled. */
static int64_t list_processes(const Nvml *nvml, const char *kind, NvmlProcess list[MAX_PROCESSES]) {
    /* Version 2 comes first, since the records of version 3 have another size in drivers 535.43 to 535.86. */
    for (int version = 2; nvml->part && version <= 3; version++) {
        char *function = xasprintf("nvmlDeviceGet%sRunningProcesses_v%d", kind, version);
        int (*get)(void *, unsigned *, NvmlProcess *) = dlsym(nvml->library, function);
        free(function);
        if (!get)
            continue;
        unsigned count = MAX_PROCESSES;
        int code = get(nvml->part, &count, list);
        return code == NVML_SUCCESS             ? count
               : code == NVML_INSUFFICIENT_SIZE ? MAX(count, MAX_PROCESSES + 1)
                                                : UNKNOWN;
    }
    return UNKNOWN;
}

static bool is_desktop(const NvmlProcess *process, const NvmlProcess *drawing, int64_t drawing_count) {
    for (int64_t i = 0; drawing_count <= MAX_PROCESSES && i < drawing_count; i++)
        if (drawing[i].pid == process->pid)
            return process->used_memory <= MOST_DESKTOP_MEMORY || process->used_memory > INT64_MAX;
    return false;
}

int64_t nvml_load(const Nvml *nvml) {
    int (*get)(void *, unsigned *) = dlsym(nvml->library, "nvmlDeviceGetUtilizationRates");
    unsigned core_and_memory[2] = {0};
    return get && nvml->part == nvml->card && get(nvml->card, core_and_memory) == NVML_SUCCESS
               ? core_and_memory[0]
               : UNKNOWN;
}

CardUsage nvml_use(const Nvml *nvml) {
    NvmlProcess computing[MAX_PROCESSES] = {0}, drawing[MAX_PROCESSES] = {0};
    int64_t computing_count = list_processes(nvml, "Compute", computing),
            drawing_count = list_processes(nvml, "Graphics", drawing);
    NvmlMemory memory;
    /* A card whose memory is a NUMA node keeps pages after their process has ended. */
    CardUsage use = {.processes = computing_count,
                     .used_memory =
                         !nvml->is_numa_node && measure(nvml, &memory) ? (int64_t)memory.used : UNKNOWN,
                     .load = nvml_load(nvml),
                     .has_graphics = drawing_count > 0};
    for (int64_t i = 0; computing_count <= MAX_PROCESSES && i < computing_count; i++)
        use.processes -= is_desktop(&computing[i], drawing, drawing_count);
    return use;
}

int64_t nvml_free_memory(const Nvml *nvml) {
    NvmlMemory memory;
    return measure(nvml, &memory) ? (int64_t)memory.free : UNKNOWN;
}
