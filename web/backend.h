/* All that the routes know of the daemon. */
#pragma once

#include "db/database.h"

/* Takes the answer. */
typedef void CommandDone(unsigned status, json_t *answer, void *request);

typedef struct {
    /* Both answer from memory. The caller owns the JSON. */
    json_t *(*status)(void *context);
    json_t *(*health)(void *context, bool *healthy);
    /* The status as a line of text, which the caller frees. */
    char *(*status_line)(void *context);
    /* An open incident with its faults, which the caller owns; or NULL. */
    json_t *(*open_incident)(void *context, int64_t id);
    void *context;
    json_t *const *catalogue; /* a reload replaces the list, and never changes one */
    Database *database;
    /* `body` is a JSON object, valid only during the call. `done` is called exactly once: during the call or
     * later from the event loop, and before server_close. For "replay", `body` is {"body", "recipe"}: the
     * client's body, and what subject_find_recipe gave. */
    void (*command)(void *context, const char *name, const json_t *body, CommandDone *done, void *request);
    /* Status and health stay the same while this does, so their rendered answers are kept until then. */
    uint64_t (*revision)(void *context);
    /* The token that a command needs. It is read at each request, and must outlive the server. */
    const char *token;
} Backend;
