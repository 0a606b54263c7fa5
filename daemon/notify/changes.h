/* Turns changes of state into messages, and keeps quiet about those that a start or a run soon undoes. */
#pragma once

#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"

/* How long `stale` or `untested` is held back for the run that should end it. */
enum { CHANGES_DELAY_SECONDS = 15 * 60 };
/* How long `failing` is held back for its cause. */
enum { CHANGES_CAUSE_SECONDS = 60 };

/* Posts one message with this id to the queue, if anything differs from what was last told. Gives the
 * monotonic time by which to call it again, or INT64_MAX. */
int64_t changes_notify(const Scheduler *scheduler, NotifyQueue *queue, uint64_t id, Moment now);
