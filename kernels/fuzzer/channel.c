#include "kernels/fuzzer/channel.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/model/protocol.h"

pid_t channel_fork(Channel *channel) {
    int ends[2];
    *channel = (Channel){.socket = -1, .has_ended = true};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return -1;
    pid_t parent = getpid(), child = fork();
    close(ends[child != 0]);
    if (child < 0)
        close(ends[0]);
    else
        *channel = (Channel){.socket = ends[child == 0]};
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return child;
}

void channel_close(Channel *channel) {
    if (channel->socket >= 0)
        close(channel->socket);
    free(channel->unread.bytes);
    *channel = (Channel){.socket = -1, .has_ended = true};
}

void channel_send(Channel *channel, const char *event, json_t *fields) {
    json_object_set_new(fields, "event", json_string(event));
    char *line = json_to_line(fields);
    json_decref(fields);
    size_t length = strlen(line);
    line[length++] = '\n';
    for (size_t sent = 0; sent < length;) {
        ssize_t count = send(channel->socket, line + sent, length - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            break;
        sent += count > 0 ? (size_t)count : 0;
    }
    free(line);
}

json_t *channel_receive(Channel *channel, int milliseconds) {
    Text *unread = &channel->unread;
    const char *end;
    while (!(end = unread->length ? memchr(unread->bytes, '\n', unread->length) : NULL)) {
        if (channel->has_ended || poll(&(struct pollfd){channel->socket, POLLIN, 0}, 1, milliseconds) <= 0)
            return NULL;
        char bytes[16384];
        ssize_t count = read(channel->socket, bytes, sizeof bytes);
        channel->has_ended = count <= 0 || unread->length > PROTOCOL_MAX_LINE;
        text_append(unread, bytes, count > 0 ? (size_t)count : 0);
    }
    size_t length = (size_t)(end - unread->bytes) + 1;
    json_t *message = json_loadb(unread->bytes, length, 0, NULL);
    memmove(unread->bytes, unread->bytes + length, unread->length -= length);
    channel->has_ended |= !message;
    return message;
}
