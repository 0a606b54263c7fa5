/* Which run each device makes next. Pure functions of the rig and the time. */
#pragma once

#include "daemon/rig.h"

/* Ends holds that have run out and diagnoses that cannot go on, and counts the time that is excused. */
void dispatch_settle(Rig *rig, Moment now);
/* Gives the device its next task, if it is free and one is due. `seed` is for a run that needs a fresh one.
 */
bool dispatch_assign(Rig *rig, RigDevice *device, uint64_t seed, Moment now);
/* When a scheduled deep run may next start, in seconds since 1970; or 0 if none will. */
int64_t dispatch_next_deep(const Rig *rig, const RigDevice *device, int64_t now);
/* The monotonic time by which to look again. */
int64_t dispatch_next_look(const Rig *rig, Moment now);
