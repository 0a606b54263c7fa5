/* One HTTP request, and the ways to answer it. */
#pragma once

#include <microhttpd.h>

#include "web/backend.h"

enum { REQUEST_MAX_BODY_BYTES = 64 * 1024 };

typedef struct {
    unsigned status;
    struct MHD_Response *response; /* NULL until there is one */
} HttpAnswer;

typedef struct AnswerCache AnswerCache;

typedef struct {
    const Backend *backend;
    AnswerCache *cache;
    struct MHD_Connection *connection;
    sd_event_source *server_timer;
    Text body;        /* as much of it as is allowed */
    size_t body_size; /* of all that was sent */
    HttpAnswer answer;
    bool answer_is_cached; /* then the cache frees it */
    bool suspended;
    bool is_download; /* its reader may pause for long */
} Request;

/* NULL if the client sent none. */
const char *request_header(const Request *request, const char *name);

/* `bytes` must outlive the server. */
void request_answer_static(Request *request, const char *content_type, const char *bytes, size_t size);
/* These four take ownership of their last argument. */
void request_answer_response(Request *request, const char *content_type, struct MHD_Response *response);
void request_answer_typed(Request *request, const char *content_type, char *text);
void request_answer_text(Request *request, char *text);
void request_answer_json(Request *request, unsigned status, json_t *json);
void request_answer_error(Request *request, unsigned status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds to the answer given. The value must not come from a client or a driver. */
void request_add_header(Request *request, const char *name, const char *value);
/* Makes the answer a download. The name must not come from a client or a driver. */
void request_name_download(Request *request, const char *file_name);

/* A route that answers later suspends the request, and resumes it once it is answered. */
void request_suspend(Request *request);
/* Does nothing unless it is suspended. */
void request_resume(Request *request);
