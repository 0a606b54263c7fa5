/* A request whose answer is read and rendered on the database's thread, while its connection is suspended. */
#pragma once

#include "web/url_params.h"

typedef struct AsyncQuery AsyncQuery;

struct AsyncQuery {
    /* Runs on that thread and fills `body`. An empty body gives 404. On false, `sql` holds the cause.
     */
    bool (*work)(Sql *sql, AsyncQuery *query);
    UrlParams params;
    int64_t id;
    json_t *input;            /* for `work` alone, or NULL; async_query_start takes it */
    const char *content_type; /* NULL for JSON */
    char file_name[64];       /* if it is a download */
    Problem not_found;        /* what the 404 says */

    /* Set by async_query_start. */
    Request *request;
    int64_t now;
    Text body;
};

/* Copies the query, runs it and answers the request. */
void async_query_start(Request *request, const AsyncQuery *query);
/* Takes `json`, which may be NULL. */
void async_query_set_json(AsyncQuery *query, json_t *json);
/* If too many queries are waiting, it answers with 503 and returns false. */
bool async_query_admit(Request *request);
