/* Watches for other users of the GPU, and reports the card's sensors. When it finds a user, it tells the
 * runner and exits the process, which frees the device whatever the other threads are doing. */
#pragma once

#include "common/model/device.h"
#include "common/model/profile.h"
#include "common/model/result.h"
#include "common/model/share.h"
#include "kernels/sensors/readings.h"

typedef struct UsageMonitor UsageMonitor;

/* What this process is doing on the device, so that its own load and memory are not counted as another's. */
typedef enum { ACTIVITY_NONE, ACTIVITY_WORKING, ACTIVITY_ALLOCATING } Activity;

/* Call it before the driver is loaded. It returns only if the GPU is free, or may be shared, or with
 * `ignore_use`. */
UsageMonitor *usage_monitor_open(const Device *device, bool ignore_use, ShareMode share);
void usage_monitor_close(UsageMonitor *monitor);
/* Adds the free memory, FEATURE_DISPLAY and FEATURE_BESIDE_JOB. */
void usage_monitor_add_limits(const UsageMonitor *monitor, Profile profile, DeviceLimits *limits);
/* Call it once there is a context. It starts a thread that keeps sampling. */
void usage_monitor_start(UsageMonitor *monitor);
/* The activity lasts until the next call. Only one thread may call it. `monitor` may be NULL. */
void usage_monitor_note(UsageMonitor *monitor, Activity activity);
/* Replaces usage_monitor_note when up to this many child processes use the device. Their load and memory are
 * unknown, so only the count of processes can then show another user. */
void usage_monitor_note_children(UsageMonitor *monitor, unsigned children);
CardTraits usage_monitor_traits(const UsageMonitor *monitor);
/* In a slice, waits long enough to keep to its share of the card, after commands that took so long on it.
 * `monitor` may be NULL. */
void usage_monitor_rest(UsageMonitor *monitor, size_t commands, int64_t device_ns);
/* Call it between checks. It exits the process if this is a slice whose time is up. */
void usage_monitor_end_slice_if_due(UsageMonitor *monitor);
/* Any thread may call it. */
SensorReadings usage_monitor_sensors(const UsageMonitor *monitor);
/* The free bytes of a card that no desktop or other job may be using; else 0. `monitor` may be NULL. */
uint64_t usage_monitor_spare_memory(const UsageMonitor *monitor);
/* Turns an `error` into `busy` if another user accounts for it. */
void usage_monitor_explain_error(UsageMonitor *monitor, Result *result);
/* Call it right after the last launch. It reads the sensors, and takes one more sample in case another job
 * disturbed the last timings. */
void usage_monitor_finish(UsageMonitor *monitor);
