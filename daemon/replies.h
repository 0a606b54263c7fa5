/* Answers that wait until their command has taken effect: until it is stored, and a hold's workers are gone.
 */
#pragma once

#include "daemon/order.h"
#include "daemon/rig.h"
#include "web/backend.h"

typedef struct {
    Answer answer;
    CommandDone *done;
    void *request;
} Reply;

typedef struct {
    Reply *items;
    size_t count;
} Replies;

void replies_add(Replies *replies, Reply reply);
/* Sends those whose workers are gone. Call it when the rig's changes have been written. */
void replies_send_ready(Replies *replies, const Rig *rig);
