#include "web/async_query.h"

#include <stdlib.h>

#include "common/util/clock.h"
#include "db/json_writer.h"

static bool work(Sql *sql, void *context) {
    AsyncQuery *query = context;
    bool succeeded = query->work(sql, query);
    if (query->body.length && !query->content_type)
        text_add(&query->body, "\n");
    return succeeded;
}

static void answer(AsyncQuery *query) {
    size_t size = query->body.length;
    request_answer_response(
        query->request, query->content_type ? query->content_type : "application/json",
        MHD_create_response_from_buffer(size, text_take(&query->body), MHD_RESPMEM_MUST_FREE));
    if (*query->file_name)
        request_name_download(query->request, query->file_name);
}

static void on_done(const Problem *failure, void *context) {
    AsyncQuery *query = context;
    if (failure)
        request_answer_error(query->request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
    else if (!query->body.length)
        request_answer_error(query->request, MHD_HTTP_NOT_FOUND, "%s", query->not_found.text);
    else
        answer(query);
    request_resume(query->request);
    json_decref(query->input);
    free(query->body.bytes);
    free(query);
}

void async_query_start(Request *request, const AsyncQuery *query) {
    if (!async_query_admit(request)) {
        json_decref(query->input);
        return;
    }
    AsyncQuery *own = xmalloc(sizeof *own);
    *own = *query;
    own->request = request;
    own->now = clock_wall_seconds();
    database_query(request->backend->database, work, on_done, own);
    request_suspend(request);
}

void async_query_set_json(AsyncQuery *query, json_t *json) {
    if (json)
        json_writer_add(&query->body, json);
}

bool async_query_admit(Request *request) {
    if (!database_is_overloaded(request->backend->database))
        return true;
    request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "%d history queries are waiting already; try again in a moment",
                         DATABASE_MAX_QUERIES);
    request_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    return false;
}
