/* Watches for other users of the GPU, and gives way to them: it tells the runner and ends the process, which
 * frees the device whatever the other threads are doing. It also reports the card's sensors. */
#pragma once

#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"
#include "kernels/card/readings.h"

typedef struct Lookout Lookout;

/* What this process is doing on the device, so that it is not taken for a stranger. */
typedef enum { ACTIVITY_NONE, ACTIVITY_WORKING, ACTIVITY_ALLOCATING } Activity;

/* Call it before the driver is loaded. It returns only if the GPU is free, or with `ignore_use`. */
Lookout *lookout_open(const Device *device, bool ignore_use);
void lookout_close(Lookout *lookout);
/* Adds the free memory and FEATURE_DISPLAY. */
void lookout_add_limits(const Lookout *lookout, Profile profile, DeviceLimits *limits);
/* Once there is a context: goes on looking from a thread. */
void lookout_start(Lookout *lookout);
/* Holds until the next call. Only one thread may call it. Takes NULL. */
void lookout_note(Lookout *lookout, Activity activity);
/* In place of lookout_note, where up to so many children use the device as they please. Only the count of
 * processes then shows a stranger. */
void lookout_delegate(Lookout *lookout, unsigned children);
Traits lookout_traits(const Lookout *lookout);
/* Turns an `error` into `busy` if another user accounts for it. */
void lookout_excuse(Lookout *lookout, Result *result);
/* Right after the last launch: reads the sensors, and looks once more, for a job that spoiled the last
 * timings. */
void lookout_finish(Lookout *lookout);
