/* Requests to a running gpuvetd. */
#pragma once

#include <stdio.h>

#include "common/util/json.h"
#include "common/util/problem.h"

#define DEFAULT_DAEMON_URL "http://127.0.0.1:9477"

typedef struct HttpClient HttpClient;

typedef struct {
    long status;        /* HTTP's; 0 if nothing answered */
    json_t *json;       /* for the caller to release, after a failure too; may be NULL */
    bool was_refused;   /* nothing listens at that address */
    bool no_such_route; /* gpuvetd answered, but has no such route */
    Problem cause;      /* after a failed get or post: the problem without its remedy */
} HttpReply;

/* `url` is where the dashboard is; `origin` says in an error where the URL came from. */
HttpClient *http_client_open(const char *url, const char *origin, Problem *problem);
void http_client_close(HttpClient *client);
/* In place of the usual limits on each request. */
void http_client_limit_time(HttpClient *client, int64_t ns);
/* Whether the URL is on loopback and has no path, which only a proxy could serve. */
bool http_client_is_direct_loopback(const HttpClient *client);
/* Fetches a JSON object that has an array or an object at `expected`; any other answer is not gpuvetd's. */
bool http_client_get(const HttpClient *client, const char *route, const char *expected, HttpReply *reply,
                     Problem *problem);
/* Succeeds if the answer is a 2xx with a "message". */
bool http_client_post(const HttpClient *client, const char *route, const char *token, const json_t *body,
                      HttpReply *reply, Problem *problem);
/* Writes an answer of this media type to `out` as it comes, however long it is. */
bool http_client_download(const HttpClient *client, const char *route, const char *type, FILE *out,
                          HttpReply *reply, Problem *problem);
