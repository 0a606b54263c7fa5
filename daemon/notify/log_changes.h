/* Tells the log and systemd what has changed on the rig, once for each change. */
#pragma once

#include "daemon/state/rig.h"

/* What has been logged so far. A zeroed one stands for nothing. */
typedef struct {
    LogLines warnings;
    char *status;
} LoggedState;

/* Also writes and empties the rig's own lines. */
void log_changes(LoggedState *logged, Rig *rig);
/* For a run that the rig has just taken: logs each new fault and the device's state, unless it is a rerun. */
void log_changes_run(const Rig *rig, const Run *run);
void log_changes_clear(LoggedState *logged);
