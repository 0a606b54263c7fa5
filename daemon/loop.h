/* The daemon's main loop. After every event it looks at the whole rig once: it starts what is due, sends what
 * has changed, and stores it. */
#pragma once

#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"
#include "daemon/state/setup.h"
#include "db/database.h"
#include "runner/signs/kernel_log.h"

/* All that it points to must outlive the loop. */
typedef struct {
    const Setup *setup;
    const char *state_dir, *cache_dir;
    Database *database;
    Scheduler *scheduler;
    NotifyQueue *queue;
    KernelLog *kernel_log, *qualifying_log; /* both are opened at the start, while the daemon may do so */
    bool is_recovered; /* the rig came from the recovery copy, so the database may lack its devices */
    /* Called after every change, once the work that follows from it has begun. */
    void (*on_change)(void *context);
    void *context;
} LoopParts;

typedef struct Loop Loop;

/* The first round begins when `events` runs. */
Loop *loop_open(sd_event *events, const LoopParts *parts, Problem *problem);
/* Acts on a change that something else has made to the rig. */
void loop_advance(Loop *loop);
/* The rig's changes up to this revision have been written, or have failed to be. */
uint64_t loop_saved_revision(const Loop *loop);
/* Kills the workers, drops unfinished runs that have found no wrong answer, and waits for its writes. Takes
 * NULL. */
void loop_stop(Loop *loop);
/* Stop it and close the database first, since the database's last writes call back. Takes NULL. */
void loop_close(Loop *loop);
