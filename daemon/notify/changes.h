/* Turns changes of state into messages, and keeps quiet about those that a start or a run soon undoes. */
#pragma once

#include "daemon/notify/queue.h"
#include "daemon/schedule/scheduler.h"

/* How long `stale` or `untested` is held back for the run that should end it. */
enum { CHANGES_DELAY_SECONDS = 15 * 60 };

/* Posts one message with this id to the queue, if anything differs from what was last told. */
void changes_notify(const Scheduler *scheduler, NotifyQueue *queue, uint64_t id, Moment now);
