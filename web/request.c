#include "web/request.h"

#include <stdlib.h>
#include <string.h>

#define CONTENT_SECURITY_POLICY                                                                              \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "          \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

void request_add_header(Request *request, const char *name, const char *value) {
    MHD_add_response_header(request->answer.response, name, value);
}

void request_answer_response(Request *request, const char *content_type, struct MHD_Response *response) {
    request->answer = (HttpAnswer){MHD_HTTP_OK, response};
    if (!response)
        abort(); /* out of memory, as in xmalloc */
    request_add_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    /* An old verdict must never be shown as current. */
    request_add_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    request_add_header(request, "X-Content-Type-Options", "nosniff");
    request_add_header(request, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    request_add_header(request, "Cross-Origin-Resource-Policy", "same-origin");
    request_add_header(request, "Referrer-Policy", "same-origin");
}

static void answer(Request *request, unsigned status, const char *content_type, void *bytes, size_t size,
                   enum MHD_ResponseMemoryMode mode) {
    request_answer_response(request, content_type, MHD_create_response_from_buffer(size, bytes, mode));
    request->answer.status = status;
}

void request_answer_static(Request *request, const char *content_type, const char *bytes, size_t size) {
    answer(request, MHD_HTTP_OK, content_type, (void *)bytes, size, MHD_RESPMEM_PERSISTENT);
}

void request_answer_typed(Request *request, const char *content_type, char *text) {
    answer(request, MHD_HTTP_OK, content_type, text, strlen(text), MHD_RESPMEM_MUST_FREE);
}

void request_answer_text(Request *request, char *text) {
    request_answer_typed(request, "text/plain; charset=utf-8", text);
}

void request_answer_json(Request *request, unsigned status, json_t *json) {
    char *line = json_to_line(json);
    size_t length = strlen(line);
    line[length] = '\n'; /* the body needs no terminator */
    answer(request, status, "application/json", line, length + 1, MHD_RESPMEM_MUST_FREE);
    json_decref(json);
}

void request_answer_error(Request *request, unsigned status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    request_answer_json(request, status, json_pack("{so}", "error", json_text(message)));
    free(message);
}

void request_name_download(Request *request, const char *file_name) {
    char *value = xasprintf("attachment; filename=\"%s\"", file_name);
    request_add_header(request, "Content-Disposition", value);
    free(value);
}

void request_suspend(Request *request) {
    request->suspended = true;
    MHD_suspend_connection(request->connection);
}

void request_resume(Request *request) {
    if (!request->suspended)
        return;
    request->suspended = false;
    MHD_resume_connection(request->connection);
    /* MHD has no thread of its own, so the timer must make it run again. */
    sd_event_source_set_time(request->server_timer, 0);
    sd_event_source_set_enabled(request->server_timer, SD_EVENT_ONESHOT);
}
