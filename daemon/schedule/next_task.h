/* Which run each device makes next. Pure functions of the rig and the time. */
#pragma once

#include "daemon/schedule/scheduler.h"

/* Call it before next_task_assign. It ends holds that have run out, stops the clock of staleness for devices
 * that are busy or paused, and judges the incidents, which so ask for their reruns. */
void next_task_prepare(Scheduler *scheduler, Moment now);
/* Gives the device its next task, if it is free and one is due. `seed` is for a run that needs a fresh one.
 */
bool next_task_assign(Scheduler *scheduler, RigDevice *device, uint64_t seed, Moment now);
/* When a scheduled deep run may next start, in seconds since 1970; or 0 if none will. */
int64_t next_task_deep_time(const Rig *rig, const RigDevice *device, int64_t now);
/* The monotonic time by which the loop must call these again. */
int64_t next_task_wake_time(const Scheduler *scheduler, Moment now);
