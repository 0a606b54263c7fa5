/* Tells the log and systemd what has changed on the rig, once for each change. */
#pragma once

#include "daemon/rig.h"

/* What has been said so far. A zeroed one has said nothing. */
typedef struct {
    TextList warnings;
    char *status;
} Announcer;

void announcer_update(Announcer *announcer, const Rig *rig);
/* One line for a run that the rig has just taken in. */
void announcer_log_run(const Rig *rig, const RigDevice *device);
void announcer_clear(Announcer *announcer);
