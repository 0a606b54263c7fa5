/* The one line and the severity that monitors and schedulers get. Pure functions. */
#pragma once

#include "daemon/health/device_verdicts.h"

typedef struct {
    Severity severity;
    NextStep next;
    char summary[256]; /* the action and the card come first, since readers cut it short */
} Health;

/* `list` is from device_verdicts_list. */
Health health_of_rig(const Rig *rig, const DeviceVerdict *list, size_t count);
