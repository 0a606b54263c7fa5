/* Carries out the schedule: surveys the drivers, starts runs, stores them and keeps the rig up to date. */
#pragma once

#include "daemon/config.h"
#include "daemon/rig.h"
#include "db/database.h"

/* All that it points to must outlive the monitor. */
typedef struct {
    const Config *config;
    const TextList *checks;
    const KnownDefects *defects;
    Database *database;
    Rig *rig;
} MonitorParts;

typedef struct Monitor Monitor;

/* The first round begins when the loop runs. */
Monitor *monitor_open(sd_event *loop, const MonitorParts *parts, Problem *problem);
/* Kills the workers and drops their unfinished runs. The loop must not run afterwards. Takes NULL. */
void monitor_stop(Monitor *monitor);
/* Stop it and close the database first, whose last writes call back. Takes NULL. */
void monitor_close(Monitor *monitor);
