/* Lines of JSON between a process and a child that it has forked. */
#pragma once

#include <sys/types.h>

#include "common/util/json.h"

typedef struct {
    int socket;
    Text unread;
    bool has_ended; /* the other side is gone, or sent no JSON */
} Channel;

/* As fork. The child dies with its parent. The caller must have only one thread. */
pid_t channel_fork(Channel *channel);
void channel_close(Channel *channel);
/* Takes ownership of `fields`, and sends it with this `event`. A failure shows as the end of the channel. */
void channel_send(Channel *channel, const char *event, json_t *fields);
/* Returns NULL if nothing came in time, or the channel has ended. With a negative time it waits for ever. */
json_t *channel_receive(Channel *channel, int milliseconds);
