#include "web/inquiry.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "db/spelling.h"

static enum MHD_Result copy_header(void *response, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    return MHD_add_response_header(response, name, value);
}

void inquiry_answer(Request *request, const char *content_type, struct MHD_Response *response) {
    if (!response)
        abort(); /* out of memory, as in xmalloc */
    request_answer_static(request, content_type, "", 0);
    MHD_get_response_headers(request->answer.response, copy_header, response);
    MHD_destroy_response(request->answer.response);
    request->answer.response = response;
}

static bool work(Sql *sql, void *context) {
    Inquiry *inquiry = context;
    bool succeeded = inquiry->work(sql, inquiry);
    if (inquiry->body.length && !inquiry->content_type)
        text_add(&inquiry->body, "\n");
    return succeeded;
}

static void answer(Inquiry *inquiry) {
    size_t size = inquiry->body.length;
    inquiry_answer(inquiry->request, inquiry->content_type ? inquiry->content_type : "application/json",
                   MHD_create_response_from_buffer(size, text_take(&inquiry->body), MHD_RESPMEM_MUST_FREE));
    if (*inquiry->file_name)
        inquiry_name_file(inquiry->request, inquiry->file_name);
}

static void on_done(const Problem *failure, void *context) {
    Inquiry *inquiry = context;
    if (failure)
        request_answer_error(inquiry->request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
    else if (!inquiry->body.length)
        request_answer_error(inquiry->request, MHD_HTTP_NOT_FOUND, "%s", inquiry->absence.text);
    else
        answer(inquiry);
    request_resume(inquiry->request);
    free(inquiry->body.bytes);
    free(inquiry);
}

void inquiry_start(Request *request, const Inquiry *inquiry) {
    if (!inquiry_admit(request))
        return;
    Inquiry *own = xmalloc(sizeof *own);
    *own = *inquiry;
    own->request = request;
    own->now = clock_wall_seconds();
    database_query(request->backend->database, work, on_done, own);
    request_suspend(request);
}

void inquiry_set_json(Inquiry *inquiry, json_t *json) {
    if (json)
        spell_json(&inquiry->body, json);
}

bool inquiry_admit(Request *request) {
    if (!database_is_crowded(request->backend->database))
        return true;
    request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "%d history queries are waiting already; try again in a moment",
                         DATABASE_MAX_QUERIES);
    request_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    return false;
}

void inquiry_name_file(Request *request, const char *file_name) {
    char *value = xasprintf("attachment; filename=\"%s\"", file_name);
    request_add_header(request, "Content-Disposition", value);
    free(value);
}
