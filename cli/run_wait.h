/* Waiting for the runs that a trigger or a replay has queued. */
#pragma once

#include "cli/daemon_api.h"

/* The id of the newest stored run, or 0. Ask before the trigger: an earlier one may have had the same seed.
 */
bool run_wait_newest_id(const DaemonApi *api, int64_t *newest_before);
/* Adds to `runs` the run of each device that `answer` queued, with its results. False, after logging an
 * error, if one is lacking. `timeout_ns` may be 0. */
bool run_wait(const DaemonApi *api, const json_t *answer, int64_t newest_before, int64_t timeout_ns,
              json_t *runs);
