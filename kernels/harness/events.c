#include "kernels/harness/events.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/model/protocol.h"

static pthread_mutex_t line_lock = PTHREAD_MUTEX_INITIALIZER;

bool events_open(void) {
    /* A linker that a driver starts must not inherit it. */
    return fcntl(PROTOCOL_FD, F_SETFD, FD_CLOEXEC) == 0;
}

void events_send(const char *event, json_t *fields) {
    json_object_set_new(fields, "event", json_string(event));
    char *line = json_to_line(fields);
    json_decref(fields);
    size_t length = strlen(line);
    line[length++] = '\n';

    pthread_mutex_lock(&line_lock);
    for (size_t sent = 0; sent < length;) {
        ssize_t written = write(PROTOCOL_FD, line + sent, length - sent);
        if (written < 0 && errno != EINTR)
            _exit(EXIT_FAILURE); /* no one is listening any more */
        sent += written > 0 ? (size_t)written : 0;
    }
    pthread_mutex_unlock(&line_lock);
    free(line);
}

void events_phase(const Result *subject, const char *phase) {
    events_send("phase", json_pack("{ss ss? ss}", "check", subject->check, "variant", subject->variant,
                                   "phase", phase));
}

void events_shared_work(int change) {
    events_send("shared_work", json_pack("{si}", "change", change));
}
