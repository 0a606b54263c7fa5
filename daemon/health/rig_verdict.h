/* The verdict on the rig as a whole. Pure functions. */
#pragma once

#include "daemon/health/severity.h"

/* The state of its worst device; untested with none or after lost records, and missing with fewer GPUs than
 * expected. `now` is in seconds since 1970. */
Verdict rig_verdict(const Rig *rig, int64_t now);
