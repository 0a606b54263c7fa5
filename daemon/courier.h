/* Carries the outbox's messages to the targets: one at a time to each, and neither waits for the other. */
#pragma once

#include "daemon/rig.h"

typedef struct Courier Courier;

/* `on_change` is called after each attempt. */
Courier *courier_open(sd_event *loop, Rig *rig, void (*on_change)(void *context), void *context);
/* Starts what is due. Gives the monotonic time of the next retry, or INT64_MAX. */
int64_t courier_advance(Courier *courier, int64_t now_ns);
/* Runs the loop for a moment if a message is on its way, since the next start would send it again. */
void courier_close(Courier *courier);
