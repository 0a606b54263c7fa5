/* Whether a device is slow: against its own baselines, the rig's like cards, or its rating. Pure functions.
 */
#pragma once

#include "daemon/state/rig.h"

/* Adds to `words` what is slow and why, and gives the action; ACTION_NONE if nothing is slow. */
Action slowness_find(const Rig *rig, const RigDevice *device, Text *words);
