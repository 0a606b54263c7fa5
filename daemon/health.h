/* How urgent a state is, for monitors and schedulers: critical means "take no more jobs". Pure functions. */
#pragma once

#include "daemon/standing.h"

/* A fault that never passed may await its diagnosis for so long. */
enum { HEALTH_GRACE_SECONDS = 24 * 3600 };

/* Mildest first. */
typedef enum { SEVERITY_OK, SEVERITY_WARNING, SEVERITY_UNKNOWN, SEVERITY_CRITICAL } Severity;

typedef struct {
    Severity severity;
    char summary[256]; /* what matters most comes first, since readers cut it short */
} Health;

const char *health_severity_name(Severity severity);
/* Times are in seconds since 1970. A device is never unknown. */
Health health_of_device(const Standing *standing, int64_t now);
/* `list` is from standing_list. */
Health health_of_rig(const Rig *rig, const Standing *list, size_t count, int64_t now);
