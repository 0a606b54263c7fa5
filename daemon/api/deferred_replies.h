/* Answers that wait until their command has taken effect: until it is stored, and a hold's workers are gone.
 */
#pragma once

#include "daemon/api/command_args.h"
#include "daemon/schedule/scheduler.h"
#include "web/backend.h"

typedef struct {
    Answer answer;
    CommandDone *done;
    void *request;
    uint64_t revision; /* of the rig, with the command's change */
} DeferredReply;

typedef struct {
    DeferredReply *items;
    size_t count;
} DeferredReplies;

void deferred_replies_add(DeferredReplies *replies, DeferredReply reply);
/* Sends those whose change has been written, and whose workers are gone. */
void deferred_replies_send_ready(DeferredReplies *replies, const Scheduler *scheduler,
                                 uint64_t saved_revision);
