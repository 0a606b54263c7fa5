/* The states that have been told, and the messages that wait for each target. Pure functions. */
#pragma once

#include "daemon/notify/delivery.h"
#include "daemon/verdict.h"

enum {
    OUTBOX_MAX_MESSAGES = 100, /* for each target; the oldest makes way */
    OUTBOX_MAX_REFUSALS = 12,  /* of a message that holds up a newer one */
    OUTBOX_FAILURES_TO_SHOW = 3,
    OUTBOX_LONGEST_WAIT_SECONDS = 15 * 60,
};

typedef struct {
    json_t *messages;                /* an array, oldest first */
    int64_t failures, failing_since; /* in a row */
    int64_t refusals;                /* of the oldest message */
    int64_t dropped;                 /* since the last delivery */
    char why[400];
    int64_t retry_at_ns; /* monotonic, so a new start tries at once */
} Mailbox;

typedef struct {
    json_t *told;       /* the state of each device, by id */
    char told_rig[16];  /* empty until there is one */
    json_t *held_since; /* by id, the monotonic time since which a passing state is held back */
    Mailbox boxes[TARGET_COUNT];
    /* Sequence numbers. A message is sent only after an attempt to store it, so that a crash keeps its id. */
    int64_t newest, being_stored, cleared_to_send;
    int64_t reloads;
    bool unsaved;
} Outbox;

/* `json` may be NULL. */
Outbox outbox_from_json(const json_t *json);
/* It shares nothing with the outbox. */
json_t *outbox_to_json(const Outbox *outbox);
void outbox_clear(Outbox *outbox);
/* Drops what waits for a target that is gone, and with no target all that was told. The rest is due now. */
void outbox_reconfigure(Outbox *outbox, const NotifySettings *settings, Journal *journal);

/* Takes the message, and numbers it. */
void outbox_post(Outbox *outbox, const NotifySettings *settings, json_t *message, Journal *journal);
/* The message that is due for a target, or NULL. */
const json_t *outbox_due(const Outbox *outbox, Target target, int64_t now_ns);

typedef struct {
    Target target;
    int64_t sequence; /* of the message */
    const DeliveryEnd *end;
    int64_t ended_ns, ended_wall;
    int64_t reloads; /* the outbox's, when it began */
} Attempt;

void outbox_take_attempt(Outbox *outbox, const NotifySettings *settings, Attempt attempt, Journal *journal);
/* Adds a sentence to the array for each target that keeps failing. */
void outbox_add_problems(const Outbox *outbox, json_t *problems);
