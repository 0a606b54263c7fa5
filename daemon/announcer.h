/* Tells the log and systemd what has changed on the rig, once for each change. */
#pragma once

#include "daemon/rig.h"

/* What has been said so far. A zeroed one has said nothing. */
typedef struct {
    News warnings;
    char *status;
} Announcer;

/* Also logs and empties the journal's news. */
void announcer_update(Announcer *announcer, Rig *rig);
/* Gives the run to the rig, and logs a line on it and on each new fault, unless it is a rerun. */
void announcer_take_run(Rig *rig, Run *run);
void announcer_clear(Announcer *announcer);
