/* Watches for other users of the GPU, and gives way to them: it tells the runner and ends the process, which
 * frees the device whatever the other threads are doing. It also reports the card's sensors. */
#pragma once

#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"
#include "kernels/sensors/readings.h"

typedef struct UsageMonitor UsageMonitor;

/* What this process is doing on the device, so that it is not taken for a stranger. */
typedef enum { ACTIVITY_NONE, ACTIVITY_WORKING, ACTIVITY_ALLOCATING } Activity;

/* Call it before the driver is loaded. It returns only if the GPU is free, or with `ignore_use`. */
UsageMonitor *usage_monitor_open(const Device *device, bool ignore_use);
void usage_monitor_close(UsageMonitor *monitor);
/* Adds the free memory and FEATURE_DISPLAY. */
void usage_monitor_add_limits(const UsageMonitor *monitor, Profile profile, DeviceLimits *limits);
/* Once there is a context: goes on looking from a thread. */
void usage_monitor_start(UsageMonitor *monitor);
/* Holds until the next call. Only one thread may call it. Takes NULL. */
void usage_monitor_note(UsageMonitor *monitor, Activity activity);
/* In place of usage_monitor_note, where up to so many children use the device as they please. Only the count
 * of processes then shows a stranger. */
void usage_monitor_note_children(UsageMonitor *monitor, unsigned children);
CardTraits usage_monitor_traits(const UsageMonitor *monitor);
/* Turns an `error` into `busy` if another user accounts for it. */
void usage_monitor_explain_error(UsageMonitor *monitor, Result *result);
/* Right after the last launch: reads the sensors, and looks once more, for a job that spoiled the last
 * timings. */
void usage_monitor_finish(UsageMonitor *monitor);
