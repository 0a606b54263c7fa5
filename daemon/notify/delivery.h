/* One attempt to hand a message to a target, through a child that the loop never waits for. */
#pragma once

#include <systemd/sd-event.h>

#include "common/util/json.h"
#include "settings/notify_settings.h"

/* The command of gpuvet that posts. It reads {"url", "timeout_ms", "message"}, so that no command line
 * shows the URL, and says in one line on standard error how it went. */
#define DELIVERY_POST_COMMAND "notify-post"

/* Also that command's exit statuses. */
typedef enum {
    DELIVERY_DONE = 0,
    DELIVERY_REFUSED = 1, /* the target saw the message and would not have it */
    DELIVERY_FAILED = 3,
} DeliveryOutcome;

typedef struct {
    DeliveryOutcome outcome;
    Problem how;         /* "exited with status 1"; fit for anyone to read */
    Problem stderr_tail; /* of a command, which may hold its secrets; or empty */
} DeliveryEnd;

typedef struct Delivery Delivery;
typedef void DeliveryCallback(const DeliveryEnd *end, void *context);

/* A message with the members that all have. Its text is `text` after the host's name. */
json_t *delivery_new_message(const char *kind, const char *text, uint64_t id, int64_t wall_seconds);

/* SIGCHLD must be blocked. `done` is called once, from the loop, and may close the delivery. */
Delivery *delivery_open(sd_event *loop, const NotifySettings *settings, Target target, const json_t *message,
                        DeliveryCallback *done, void *context);
/* Kills a child that still runs. Takes NULL. */
void delivery_close(Delivery *delivery);
