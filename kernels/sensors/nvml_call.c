#include "kernels/sensors/nvml_call.h"

#include <dlfcn.h>

int64_t nvml_ask(const Nvml *nvml, const char *function) {
    int (*get)(void *, unsigned *) = dlsym(nvml->library, function);
    unsigned value = 0;
    return get && get(nvml->card, &value) == NVML_SUCCESS ? value : UNKNOWN;
}

int64_t nvml_ask_about(const Nvml *nvml, const char *function, int subject) {
    int (*get)(void *, int, unsigned *) = dlsym(nvml->library, function);
    unsigned value = 0;
    return get && get(nvml->card, subject, &value) == NVML_SUCCESS ? value : UNKNOWN;
}

int64_t nvml_ask_wide(const Nvml *nvml, const char *function) {
    int (*get)(void *, unsigned long long *) = dlsym(nvml->library, function);
    unsigned long long value = 0;
    return get && get(nvml->card, &value) == NVML_SUCCESS && value <= INT64_MAX ? (int64_t)value : UNKNOWN;
}
