/* The daemon as commands meet it: found from flags, environment and configuration. Failures are logged. */
#pragma once

#include "cli/client.h"
#include "cli/command.h"
#include "cli/local_daemon.h"

/* The flags of every command that asks the daemon, and of every one that changes something. */
// clang-format off
#define REMOTE_READING_FLAGS \
    {FLAG_URL, "The daemon's address. Default: $GPUVET_URL, else the configuration's, else " CLIENT_DEFAULT_URL "."}, \
    {FLAG_CONFIG, "The daemon's configuration file, if it is not the usual one."}
#define REMOTE_TOKEN_FLAGS \
    REMOTE_READING_FLAGS, \
    {FLAG_TOKEN_FILE, "The daemon's token. Default: $GPUVET_TOKEN, $GPUVET_TOKEN_FILE, or the local daemon's file."}, \
    {FLAG_STATE_DIR, "The daemon's state directory, to take the token from."}
#define REMOTE_CHANGING_FLAGS \
    REMOTE_TOKEN_FLAGS, \
    {FLAG_JSON, "Print the daemon's answer."}
// clang-format on

#define REMOTE_EXIT_STATUSES                                                                                 \
    "Exit status: 0 if it was done, 1 if the daemon could not do it, 2 on wrong usage or without the right " \
    "token, 3 if the daemon did not answer."

typedef struct {
    const Options *options;
    LocalDaemon local;
    Client *client;
} Remote;

/* False on wrong usage, with nothing to close. */
bool remote_open(Remote *remote, const Options *options);
void remote_close(Remote *remote);
/* An object with an array or object at `expected`, or NULL. `status`, unless NULL, gets the exit status. */
json_t *remote_get(const Remote *remote, const char *route, const char *expected, ExitStatus *status);
/* As client_download. */
ExitStatus remote_download(const Remote *remote, const char *route, const char *type, FILE *out);
/* Adds the ids of the status's devices that the selector matches. False if the daemon did not answer. */
bool remote_select_devices(const Remote *remote, const char *selector, TextList *ids);
/* Adds "name=value" to a route, escaped, unless the value is NULL. */
void remote_add_parameter(Text *route, const char *name, const char *value);
/* Takes `body`. `answer` is for the caller to release: the daemon's, even if it refused; or NULL. */
ExitStatus remote_post(const Remote *remote, const char *route, json_t *body, json_t **answer);

/* Adds the answer as JSON, or else its message and what `describe`, unless NULL, makes of a success. */
void remote_add_answer(const Options *options, json_t *answer, void (*describe)(Text *, const json_t *),
                       Text *out);
/* A whole command: opens, posts `body`, which it takes, adds the answer and closes. */
ExitStatus remote_change(const Options *options, const char *route, json_t *body,
                         void (*describe)(Text *, const json_t *), Text *out);
/* A member of a body, for json_pack's "so*": NULL stays NULL. */
json_t *remote_text(const char *string);
