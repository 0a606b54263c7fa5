/* How urgent a state is, for monitors and schedulers: critical means "take no more jobs". Pure functions. */
#pragma once

#include "daemon/health/rig_verdict.h"

/* Mildest first. */
typedef enum { SEVERITY_OK, SEVERITY_WARNING, SEVERITY_UNKNOWN, SEVERITY_CRITICAL } Severity;

typedef struct {
    Severity severity;
    char summary[256]; /* what matters most comes first, since readers cut it short */
} Health;

const char *health_severity_name(Severity severity);
/* Times are in seconds since 1970. A device is never unknown. */
Health health_of_device(const Rig *rig, const DeviceVerdict *entry, int64_t now);
/* `list` is from rig_verdict_list_devices. */
Health health_of_rig(const Rig *rig, const DeviceVerdict *list, size_t count, int64_t now);
