/* A task as the runner takes it, and its run as the history keeps it. */
#pragma once

#include "daemon/markers.h"
#include "daemon/rig.h"
#include "daemon/setup.h"

/* The first that has the check; quick if none has. */
Profile errand_first_profile(const Setup *setup, const char *check);
/* Starts the device's task, and sets its runner and marker. */
void errand_start(sd_event *loop, const Setup *setup, Markers *markers, RigDevice *device,
                  RunCallback *callback, void *context);
/* Says in the run's details why it was made. */
void errand_label(const RigDevice *device, Run *run);
/* The run that the machine's end cut short. */
Run *errand_obituary(const RigDevice *device, const Casualty *casualty, const char *first_check);
