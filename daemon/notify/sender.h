/* Sends the queue's messages: one at a time to each target, and no target waits for another. */
#pragma once

#include "daemon/notify/queue.h"

typedef struct Sender Sender;

/* `on_change` is called after each attempt. */
Sender *sender_open(sd_event *loop, NotifyQueue *queue, void (*on_change)(void *context), void *context);
/* Starts what is due. Gives the monotonic time of the next retry, or INT64_MAX. */
int64_t sender_advance(Sender *sender, int64_t now_ns);
/* Runs the loop for a moment if a message is on its way, since the next start would send it again. */
void sender_close(Sender *sender);
