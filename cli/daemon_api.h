/* How commands call the daemon's API. Its address and token come from flags, the environment and the
 * configuration. Failures are logged. */
#pragma once

#include "cli/command.h"
#include "cli/http_client.h"
#include "settings/config.h"

/* The flags of every command that asks the daemon, and of every one that changes something. */
// clang-format off
#define DAEMON_API_READING_FLAGS \
    {FLAG_URL, "The daemon's address. Default: $GPUVET_URL, else the configuration's, else " DEFAULT_DAEMON_URL "."}, \
    {FLAG_CONFIG, "The daemon's configuration file, if it is not the usual one."}
#define DAEMON_API_TOKEN_FLAGS \
    DAEMON_API_READING_FLAGS, \
    {FLAG_TOKEN_FILE, "The daemon's token. Default: $GPUVET_TOKEN, $GPUVET_TOKEN_FILE, or the local daemon's file."}, \
    {FLAG_STATE_DIR, "The daemon's state directory, to take the token from."}
#define DAEMON_API_CHANGING_FLAGS \
    DAEMON_API_TOKEN_FLAGS, \
    {FLAG_JSON, "Print the daemon's answer."}
// clang-format on

#define DAEMON_API_EXIT_STATUSES                                                                             \
    "Exit status: 0 if it was done, 1 if the daemon could not do it, 2 on wrong usage or without the right " \
    "token, 3 if the daemon did not answer."

typedef struct {
    const Options *options;
    Config config; /* zeroed but for what the file says of the daemon's location */
    HttpClient *client;
} DaemonApi;

/* False on wrong usage, with nothing to close. */
bool daemon_api_open(DaemonApi *api, const Options *options);
void daemon_api_close(DaemonApi *api);
/* An object with an array or object at `expected`, or NULL. `status`, unless NULL, gets the exit status. */
json_t *daemon_api_get(const DaemonApi *api, const char *route, const char *expected, ExitStatus *status);
/* As http_client_download. */
ExitStatus daemon_api_download(const DaemonApi *api, const char *route, const char *type, FILE *out);
/* Whether the summaries by day have this "device" or "check". Only they still name a device that was
 * forgotten, or a check of an earlier release. */
bool daemon_api_has_history(const DaemonApi *api, const char *name, const char *value);
/* Adds the ids of the selected devices, at least one. Otherwise, or if a term matches none, logs an error. */
ExitStatus daemon_api_select_devices(const DaemonApi *api, const char *selector, TextList *ids);
/* Adds "name=value" to a route, escaped, unless the value is NULL. */
void daemon_api_add_parameter(Text *route, const char *name, const char *value);
/* Takes `body`. `answer` is for the caller to release: the daemon's, even if it refused; or NULL. */
ExitStatus daemon_api_post(const DaemonApi *api, const char *route, json_t *body, json_t **answer);

/* Adds the answer as JSON, or else its message and what `describe`, unless NULL, makes of a success. */
void daemon_api_add_answer(const Options *options, json_t *answer, void (*describe)(Text *, const json_t *),
                           Text *out);
/* A whole command: opens, posts `body`, which it takes, adds the answer and closes. */
ExitStatus daemon_api_change(const Options *options, const char *route, json_t *body,
                             void (*describe)(Text *, const json_t *), Text *out);
/* A member of a body, for json_pack's "so*": NULL stays NULL. */
json_t *daemon_api_text(const char *string);
