/* Stands in for libnvidia-ml.so.1. A card is a file of "key value" lines, named by its PCI address, in the
 * folder that GPUVET_FAKE_NVML names. It is read at each call, and a key that it lacks is not supported.
 * tests/scenarios/support/card.js writes the files. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS = 0, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7 };
enum { MIB = 1 << 20, TOTAL_MIB = 16384, RESERVED_MIB = 500, CONTEXT_MIB = 400 };
/* Inside a container NVML reports the host's pids, which match no local process. */
enum { FIRST_PID = 4000000, MOST_CARDS = 8 };

typedef struct {
    char pci[32], path[4096];
    bool next_card_hangs;
} Card;

typedef struct {
    unsigned pid;
    unsigned long long used_memory;
    unsigned gpu_instance, compute_instance;
} Process;

typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} Memory;

typedef struct {
    unsigned id, scope;
    long long timestamp, latency;
    int type, code;
    unsigned value[2];
} FieldValue;

static int get_text(const Card *card, const char *key, char *text, unsigned size) {
    FILE *file = fopen(card->path, "re");
    int code = NOT_SUPPORTED;
    size_t length = strlen(key);
    for (char line[128]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, key, length) == 0 && line[length] == ' ') {
            line[strcspn(line, "\n")] = '\0';
            code = snprintf(text, size, "%s", line + length + 1) < (int)size ? SUCCESS : INSUFFICIENT_SIZE;
        }
    if (file)
        fclose(file);
    return code;
}

static int get(const Card *card, const char *key, unsigned *value) {
    char text[128];
    int code = get_text(card, key, text, sizeof text);
    if (code == SUCCESS)
        *value = (unsigned)strtoul(text, NULL, 10);
    return code;
}

static unsigned get_or_zero(const Card *card, const char *key) {
    unsigned value = 0;
    get(card, key, &value);
    return value;
}

static bool has_context(const Card *card) {
    const char *path = getenv("OPENCL_LAYERS");
    void *layer = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const char *const *pci = layer ? dlsym(layer, "disguise_opened_pci") : NULL;
    return pci && *pci && strcmp(*pci, card->pci) == 0;
}

int nvmlInit_v2(void) {
    return getenv("GPUVET_FAKE_NVML") ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *pci, Card **handle) {
    static Card cards[MOST_CARDS];
    Card *card = cards;
    while (card < cards + MOST_CARDS - 1 && *card->pci && strcmp(card->pci, pci) != 0)
        card++;
    while (card > cards && card[-1].next_card_hangs)
        pause();
    bool is_new = !*card->pci;
    snprintf(card->pci, sizeof card->pci, "%s", pci);
    snprintf(card->path, sizeof card->path, "%s/%s", getenv("GPUVET_FAKE_NVML"), pci);
    /* Read first, so that the worker gives all that was set with it before it hangs. */
    if (is_new)
        card->next_card_hangs = get_or_zero(card, "nextCardHangs");
    *handle = card;
    return access(card->path, R_OK) == 0 ? SUCCESS : NOT_FOUND;
}

/* The desktop's programs come first, and are in both lists. */
static int list(const Card *card, unsigned more, unsigned *count, Process *processes) {
    unsigned room = *count;
    if (get_or_zero(card, "listRefused"))
        return NOT_SUPPORTED;
    *count = get_or_zero(card, "listEmpty") ? 0 : get_or_zero(card, "desktopPrograms") + more;
    for (unsigned i = 0; i < *count && i < room; i++)
        processes[i] = (Process){.pid = FIRST_PID + i, .used_memory = 100ULL * MIB};
    return *count > room ? INSUFFICIENT_SIZE : SUCCESS;
}

int nvmlDeviceGetComputeRunningProcesses_v2(const Card *card, unsigned *count, Process *processes) {
    return list(card, get_or_zero(card, "processes") + has_context(card), count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(const Card *card, unsigned *count, Process *processes) {
    return list(card, 0, count, processes);
}

/* As in drivers 535.43 to 535.86, whose records are 32 bytes long. */
int nvmlDeviceGetComputeRunningProcesses_v3(const Card *card, unsigned *count, Process *processes) {
    int code = nvmlDeviceGetComputeRunningProcesses_v2(card, count, processes);
    for (size_t i = code == SUCCESS ? *count : 0; i-- > 0;)
        memmove((char *)processes + 32 * i, &processes[i], sizeof *processes);
    return code;
}

int nvmlDeviceGetMemoryInfo_v2(const Card *card, Memory *memory) {
    if (memory->version != (sizeof *memory | 2U << 24))
        return INVALID_ARGUMENT;
    unsigned used = 0;
    int code = get(card, "usedMib", &used);
    used += has_context(card) ? CONTEXT_MIB : 0;
    memory->total = (unsigned long long)TOTAL_MIB * MIB;
    memory->reserved = (unsigned long long)RESERVED_MIB * MIB;
    memory->used = (unsigned long long)used * MIB;
    memory->free = memory->total - memory->reserved - memory->used;
    return code;
}

int nvmlDeviceGetClockInfo(const Card *card, int clock, unsigned *mhz) {
    return get(card, clock == 2 ? "memoryMhz" : "coreMhz", mhz);
}

int nvmlDeviceGetTemperature(const Card *card, int sensor, unsigned *celsius) {
    return sensor == 0 ? get(card, "temperatureC", celsius) : INVALID_ARGUMENT;
}

int nvmlDeviceGetTotalEccErrors(const Card *card, int kind, int over_lifetime, unsigned long long *count) {
    unsigned value = 0;
    int code = get(card,
                   !over_lifetime ? (kind ? "eccSinceReset" : "")
                   : kind         ? "eccUncorrected"
                                  : "eccCorrected",
                   &value);
    *count = value;
    return code;
}

int nvmlDeviceGetMaxClockInfo(const Card *card, int clock, unsigned *mhz) {
    return get(card, clock == 2 ? "topMemoryMhz" : "topCoreMhz", mhz);
}

int nvmlDeviceGetTemperatureThreshold(const Card *card, int threshold, unsigned *celsius) {
    return get(card, threshold == 1 ? "slowdownC" : threshold == 2 ? "memoryLimitC" : "", celsius);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const Card *card, unsigned long long *reasons) {
    unsigned value = 0;
    int code = get(card, "clockReasons", &value);
    *reasons = value;
    return code;
}

int nvmlDeviceGetTotalEnergyConsumption(const Card *card, unsigned long long *millijoules) {
    unsigned joules = 0;
    int code = get(card, "energyJ", &joules);
    *millijoules = 1000ULL * joules;
    return code;
}

int nvmlDeviceGetRemappedRows(const Card *card, unsigned *corrected, unsigned *uncorrected, unsigned *pending,
                              unsigned *failed) {
    *corrected = 0;
    *pending = get_or_zero(card, "remapPending");
    *failed = get_or_zero(card, "remapFailed");
    return get(card, "remappedRows", uncorrected);
}

int nvmlDeviceGetRetiredPages(const Card *card, int cause, unsigned *count,
                              const unsigned long long *addresses) {
    unsigned room = *count;
    int code = addresses ? get(card, "retiredPages", count) : INVALID_ARGUMENT;
    *count = cause ? *count : 0;
    return code == SUCCESS && *count > room ? INSUFFICIENT_SIZE : code;
}

int nvmlDeviceGetFieldValues(const Card *card, int count, FieldValue *values) {
    for (FieldValue *each = values; each < values + count; each++)
        each->code = get(card,
                         each->id == 82    ? "memoryC"
                         : each->id == 230 ? "recoveryAction"
                                           : "",
                         &each->value[0]);
    return SUCCESS;
}

int nvmlDeviceGetMigMode(const Card *card, unsigned *current, unsigned *pending) {
    *pending = 0;
    return get(card, "mig", current);
}

int nvmlDeviceGetSerial(const Card *card, char *text, unsigned size) {
    return get_text(card, "serial", text, size);
}

int nvmlDeviceGetBoardPartNumber(const Card *card, char *text, unsigned size) {
    return get_text(card, "board", text, size);
}

int nvmlDeviceGetVbiosVersion(const Card *card, char *text, unsigned size) {
    return get_text(card, "vbios", text, size);
}

#define GETTER(function, key, scale)                                                                         \
    int function(const Card *card, unsigned *value) {                                                        \
        int code = get(card, key, value);                                                                    \
        *value *= (scale);                                                                                   \
        return code;                                                                                         \
    }

GETTER(nvmlDeviceGetIndex, "index", 1)
GETTER(nvmlDeviceGetModuleId, "module", 1)
GETTER(nvmlDeviceGetUtilizationRates, "load", 1)
GETTER(nvmlDeviceGetComputeMode, "exclusive", 3)
GETTER(nvmlDeviceGetDisplayActive, "display", 1)
GETTER(nvmlDeviceGetPowerUsage, "powerW", 1000)
GETTER(nvmlDeviceGetEnforcedPowerLimit, "powerLimitW", 1000)
GETTER(nvmlDeviceGetCurrPcieLinkGeneration, "pcieGeneration", 1)
GETTER(nvmlDeviceGetCurrPcieLinkWidth, "pcieWidth", 1)
GETTER(nvmlDeviceGetMaxPcieLinkGeneration, "cardGeneration", 1)
GETTER(nvmlDeviceGetMaxPcieLinkWidth, "cardWidth", 1)
GETTER(nvmlDeviceGetPcieReplayCounter, "pcieReplays", 1)
GETTER(nvmlDeviceGetNumaNodeId, "numaNode", 1)
GETTER(nvmlDeviceGetNumGpuCores, "cores", 1)
GETTER(nvmlDeviceGetMemoryBusWidth, "busBits", 1)
