#include "web/command_routes.h"

#include <string.h>

enum { MAX_NESTING = 8 };

/* jansson would recurse 2,048 levels deep. Whether the brackets match is left to it. */
static bool is_nested_too_deeply(const Text *body) {
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < body->length && depth <= MAX_NESTING; i++) {
        char byte = body->bytes[i];
        if (byte == '"')
            in_string = !in_string;
        else if (in_string)
            i += byte == '\\';
        else
            depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
    return depth > MAX_NESTING;
}

/* Content-Type is ignored: `curl -d` calls everything a form. */
static json_t *parse_body(const Text *body, Problem *problem) {
    if (!body->length || strspn(body->bytes, " \t\r\n") == body->length)
        return json_object();
    if (is_nested_too_deeply(body)) {
        problem_set(problem, "the body is nested more than %d levels deep; send a flat object", MAX_NESTING);
        return NULL;
    }
    json_error_t error;
    json_t *json = json_loadb(body->bytes, body->length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(json))
        return json;
    if (json)
        problem_set(problem, "the body is not a JSON object; write it like {\"devices\": \"gpu\"}");
    else
        problem_set(problem,
                    "the body is not valid JSON: %s, at byte %d; write it like {\"devices\": \"gpu\"}",
                    error.text, error.position);
    json_decref(json);
    return NULL;
}

static void on_done(unsigned status, json_t *answer, void *request) {
    request_answer_json(request, status, answer);
    request_resume(request);
}

json_t *command_routes_read_body(Request *request) {
    /* If "?devices=..." were ignored, the command would go to every device. */
    if (MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, NULL, NULL) > 0) {
        request_answer_error(request, MHD_HTTP_BAD_REQUEST,
                             "POST takes no parameters in the URL; put them in the body, as a JSON object");
        return NULL;
    }
    Problem problem;
    json_t *body = parse_body(&request->body, &problem);
    if (!body)
        request_answer_error(request, MHD_HTTP_BAD_REQUEST, "%s", problem.text);
    return body;
}

void command_routes_submit(Request *request, const char *command, json_t *body) {
    request->backend->command(request->backend->context, command, body, on_done, request);
    json_decref(body);
}

void command_routes_post(Request *request, const char *command) {
    json_t *body = command_routes_read_body(request);
    if (body)
        command_routes_submit(request, command, body);
    if (!request->answer.response)
        request_suspend(request);
}
