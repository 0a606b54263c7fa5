/* Waiting for the runs that a trigger or a replay has queued. */
#pragma once

#include "cli/daemon_api.h"

/* The id of the newest stored run, or 0. Ask before the trigger: an earlier one may have had the same seed.
 */
bool trigger_wait_mark(const DaemonApi *api, int64_t *mark);
/* Adds to `runs` the run of each device that `answer` queued, with its results. False, after a complaint, if
 * one is lacking. `timeout_ns` may be 0. */
bool trigger_wait(const DaemonApi *api, const json_t *answer, int64_t mark, int64_t timeout_ns, json_t *runs);
