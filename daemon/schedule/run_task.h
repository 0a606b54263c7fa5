/* Carries out a device's task with a runner. */
#pragma once

#include "daemon/schedule/scheduler.h"
#include "daemon/state/crash_markers.h"
#include "daemon/state/setup.h"

void run_task_start(DeviceSchedule *schedule, const RigDevice *device, const Setup *setup,
                    CrashMarkers *markers, sd_event *events, RunCallback *callback, void *context);
/* Stops the runner, if there is one. Its callback comes as usual. */
void run_task_interrupt(DeviceSchedule *schedule, const char *reason);
/* Closes the runner, and says in `run`, unless that is NULL, why it was made. Gives the path of the crash
 * marker, or NULL; the caller removes the file and frees the path. The task stays until its run is stored. */
char *run_task_end(DeviceSchedule *schedule, Run *run);
/* Gives a free device the task TASK_MACHINE_DOWN, and makes the run that stands for the interrupted one. */
Run *run_task_from_crash_marker(DeviceSchedule *schedule, const RigDevice *device, const Setup *setup,
                                const InterruptedCheck *interrupted);
