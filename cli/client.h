/* Requests to a running gpuvetd. */
#pragma once

#include <stdio.h>

#include "common/util/json.h"
#include "common/util/problem.h"

#define CLIENT_DEFAULT_URL "http://127.0.0.1:9477"

typedef struct Client Client;

typedef struct {
    long status;        /* HTTP's; 0 if nothing answered */
    json_t *json;       /* for the caller to release, after a failure too; may be NULL */
    bool wrong_address; /* gpuvetd answered, but has no such route */
} Reply;

/* `url` is where the dashboard is; `origin` says in a complaint where the URL came from. */
Client *client_open(const char *url, const char *origin, Problem *problem);
void client_close(Client *client);
/* In place of the usual limits on each request. */
void client_limit_time(Client *client, int64_t ns);
/* Whether the URL is on loopback and has no path, which only a proxy could serve. */
bool client_is_direct_loopback(const Client *client);
/* Fetches a JSON object that has an array or an object at `expected`; any other answer is not gpuvetd's. */
bool client_get(const Client *client, const char *route, const char *expected, Reply *reply,
                Problem *problem);
/* Succeeds if the answer is a 2xx with a "message". */
bool client_post(const Client *client, const char *route, const char *token, const json_t *body, Reply *reply,
                 Problem *problem);
/* Writes an answer of this media type to `out` as it comes, however long it is. */
bool client_download(const Client *client, const char *route, const char *type, FILE *out, Reply *reply,
                     Problem *problem);
