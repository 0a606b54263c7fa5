/* The states that have been told, and the messages that wait for each target. Pure functions. */
#pragma once

#include "common/util/log_lines.h"
#include "daemon/notify/delivery.h"

enum {
    NOTIFY_MAX_MESSAGES = 100, /* for each target; the oldest is dropped */
    NOTIFY_MAX_REFUSALS = 12,  /* of a message that holds up a newer one */
    NOTIFY_FAILURES_TO_SHOW = 3,
    NOTIFY_LONGEST_WAIT_SECONDS = 15 * 60,
};

typedef struct {
    json_t *messages;                /* an array, oldest first */
    int64_t failures, failing_since; /* in a row */
    int64_t refusals;                /* of the oldest message */
    int64_t dropped;                 /* since the last delivery */
    char why[400];
    int64_t retry_at_ns; /* monotonic, so a new start tries at once */
} TargetQueue;

typedef struct {
    const NotifySettings *settings;
    LogLines *log;
    json_t *told;      /* by id, what was last told of each device */
    char told_rig[16]; /* empty until there is one */
    int64_t told_loss; /* the time of the last loss of records that was told */
    json_t *held;      /* by id, for how many "seconds" and "until" when its change is held back */
    TargetQueue targets[TARGET_COUNT];
    /* Sequence numbers. A message is sent only after an attempt to store it, so that a crash keeps its id. */
    int64_t newest, being_stored, cleared_to_send;
    int64_t reloads;
    bool unsaved;
} NotifyQueue;

/* `json` is what was stored, or NULL. `settings` and `log` must outlive the queue. */
NotifyQueue notify_queue_new(const json_t *json, const NotifySettings *settings, LogLines *log);
/* Gives the queue as JSON to be stored. Its new messages are sent only after notify_queue_end_storing. */
json_t *notify_queue_begin_storing(NotifyQueue *queue);
void notify_queue_end_storing(NotifyQueue *queue);
void notify_queue_clear(NotifyQueue *queue);
/* Drops what waits for a target that is gone, and with no target all that was told. The rest is due now. */
void notify_queue_reconfigure(NotifyQueue *queue);

/* Takes the message, and numbers it. */
void notify_queue_post(NotifyQueue *queue, json_t *message);
/* The message that is due for a target, or NULL. */
const json_t *notify_queue_due(const NotifyQueue *queue, Target target, int64_t now_ns);

typedef struct {
    Target target;
    int64_t sequence; /* of the message */
    const DeliveryEnd *end;
    int64_t ended_ns, ended_wall;
    int64_t reloads; /* the queue's, when it began */
} DeliveryAttempt;

void notify_queue_take_attempt(NotifyQueue *queue, DeliveryAttempt attempt);
/* Adds a sentence to the array for each target that keeps failing. */
void notify_queue_add_problems(const NotifyQueue *queue, json_t *problems);
