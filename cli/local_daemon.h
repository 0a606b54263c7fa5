/* What this machine's configuration says of the daemon: where it listens and keeps its token, and whom it
 * tells. */
#pragma once

#include "settings/notify_settings.h"

/* Each is NULL unless the file sets it. */
typedef struct {
    char *url, *token_file, *state_dir;
} LocalDaemon;

/* `path` is NULL for the usual file, which may be absent. What precedes a wrong line is kept. */
bool local_daemon_read(LocalDaemon *daemon, const char *path, Problem *problem);
void local_daemon_clear(LocalDaemon *daemon);
/* Applies the [notify] section of such a file, and refuses wrong values. */
bool local_daemon_read_notify(NotifySettings *settings, const char *path, Problem *problem);
/* Every file in which a daemon on this machine may keep its token, the likeliest first. */
void local_daemon_token_files(const LocalDaemon *daemon, TextList *paths);
