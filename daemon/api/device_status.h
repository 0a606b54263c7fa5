/* A device as the API shows it, in two halves. */
#pragma once

#include "daemon/health/device_verdicts.h"
#include "daemon/schedule/scheduler.h"

/* The members that stay the same until the rig's revision changes. */
json_t *device_status_cached(const Scheduler *scheduler, const DeviceVerdict *entry);
/* Those that also follow the clock, or a run's progress. */
json_t *device_status_live(const Scheduler *scheduler, const DeviceVerdict *entry, int64_t now);
