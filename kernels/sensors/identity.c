#include "kernels/sensors/identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/model/card_sysfs.h"
#include "kernels/sensors/card.h"

/* A module's number is its place on the baseboard. Cards in PCIe slots all give the same one. */
static bool has_own_module(const Device *devices, const int64_t *modules, size_t count, size_t own) {
    for (size_t i = 0; i < count; i++)
        if (modules[i] == modules[own] && !text_equal(devices[i].pci, devices[own].pci))
            return false;
    return modules[own] != UNKNOWN;
}

void identity_read(Device *devices, size_t count) {
    int64_t *modules = xcalloc(count, sizeof *modules);
    for (size_t i = 0; i < count; i++) {
        CardReader reader;
        card_open(&reader, &devices[i]);
        modules[i] = reader.nvml ? nvml_module(reader.nvml) : UNKNOWN;
        if (reader.nvml)
            devices[i].card = nvml_identity(reader.nvml);
        if (devices[i].type != DEVICE_CPU)
            card_sysfs_identify(&devices[i]);
        card_close(&reader);
    }
    for (size_t i = 0; i < count; i++)
        if (!*devices[i].card.slot && has_own_module(devices, modules, count, i))
            snprintf(devices[i].card.slot, sizeof devices[i].card.slot, "module %" PRId64, modules[i]);
    free(modules);
}
