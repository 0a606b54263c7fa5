/* A device as the API shows it, in two halves. */
#pragma once

#include "daemon/standing.h"

/* The members that stay the same until the rig's revision changes. */
json_t *device_status_settled(const Rig *rig, const Standing *standing);
/* Those that also follow the clock, or a run's progress. */
json_t *device_status_live(const Rig *rig, const Standing *standing, int64_t now);
