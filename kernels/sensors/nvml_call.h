/* Calls into NVML, for nvml.c and nvml_sensors.c alone. */
#pragma once

#include "kernels/sensors/readings.h"

/* As in NVIDIA's header, which is not needed to build. */
enum { NVML_SUCCESS = 0, NVML_INSUFFICIENT_SIZE = 7 };

typedef struct Nvml {
    void *library, *card;
    void *part; /* what the device is: the card, or a MIG instance; NULL if the instance was not found */
    bool is_numa_node;
} Nvml;

/* Each calls the function of that name on the card, and gives its one answer or UNKNOWN. */
int64_t nvml_ask(const Nvml *nvml, const char *function);
int64_t nvml_ask_about(const Nvml *nvml, const char *function, int subject);
int64_t nvml_ask_wide(const Nvml *nvml, const char *function);
