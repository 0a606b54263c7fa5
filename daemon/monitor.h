/* Carries out the schedule: surveys the drivers, starts runs, stores them and keeps the rig up to date. */
#pragma once

#include "daemon/rig.h"
#include "daemon/setup.h"

/* All that it points to must outlive the monitor. */
typedef struct {
    const Setup *setup;
    const char *state_dir, *cache_dir;
    Database *database;
    Rig *rig;
    /* Called after every change, once what it set off has begun. */
    void (*on_change)(void *context);
    void *context;
} MonitorParts;

typedef struct Monitor Monitor;

/* The first round begins when the loop runs. */
Monitor *monitor_open(sd_event *loop, const MonitorParts *parts, Problem *problem);
/* Acts on a change that something else has made to the rig. */
void monitor_advance(Monitor *monitor);
/* Whether all changes so far have been written, or have failed to be. */
bool monitor_is_saved(const Monitor *monitor);
/* Kills the workers, drops unfinished runs that have found no wrong answer, and waits for its writes. Takes
 * NULL. */
void monitor_stop(Monitor *monitor);
/* Stop it and close the database first, whose last work calls back. Takes NULL. */
void monitor_close(Monitor *monitor);
