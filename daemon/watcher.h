/* Follows the kernel's log, and has the cards' counters read between runs. */
#pragma once

#include "daemon/schedule/scheduler.h"
#include "runner/signs/kernel_log.h"

typedef struct Watcher Watcher;

/* `on_change` is called when it has changed the rig. `log` stays the caller's. */
Watcher *watcher_open(sd_event *events, Scheduler *scheduler, KernelLog *log,
                      void (*on_change)(void *context), void *context);
/* Ends a reading that is under way, as a hold on the whole rig demands. */
void watcher_stop_reading(Watcher *watcher);
/* Takes NULL. */
void watcher_close(Watcher *watcher);
