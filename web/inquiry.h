/* A request whose answer is read, and rendered too, on the database's thread. Its connection sleeps
 * meanwhile. */
#pragma once

#include "web/query.h"

typedef struct Inquiry Inquiry;

struct Inquiry {
    /* On that thread. It fills `body`; or leaves it empty, which gives 404. On false, `sql` holds the cause.
     */
    bool (*work)(Sql *sql, Inquiry *inquiry);
    Query query;
    int64_t id;
    const char *content_type; /* NULL for JSON */
    char file_name[64];       /* if it is a download */
    Problem absence;          /* what the 404 says */

    /* Set by inquiry_start. */
    Request *request;
    int64_t now;
    Text body;
};

/* Copies the inquiry, and sees to the request's answer. */
void inquiry_start(Request *request, const Inquiry *inquiry);
/* Takes `json`, which may be NULL. */
void inquiry_set_json(Inquiry *inquiry, json_t *json);
/* False once it has answered with 503, since too many queries wait. */
bool inquiry_admit(Request *request);
/* Makes the answer a download. The name must be gpuvet's own. */
void inquiry_name_file(Request *request, const char *file_name);
/* Takes the response, and gives it the usual headers. */
void inquiry_answer(Request *request, const char *content_type, struct MHD_Response *response);
