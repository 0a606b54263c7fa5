/* NVIDIA's driver builds the work-group functions without advertising them, and programs use them. */
#pragma once

#include <string.h>

#include "common/model/device.h"

/* For Check.unsupported. */
static inline const char *unless_unadvertised(const Device *device) {
    if (strcmp(device->platform_key, "nvidia") != 0)
        return "only NVIDIA's driver has these built-ins without advertising them";
    return device->limits.features & FEATURE_GROUP_COLLECTIVES ? "the driver advertises these built-ins"
                                                               : NULL;
}
