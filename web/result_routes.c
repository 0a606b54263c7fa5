#include "web/result_routes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "db/result_detail.h"
#include "report/report.h"
#include "web/async_query.h"
#include "web/command_routes.h"

#define NO_SUCH_RESULT                                                                                       \
    "there is no result with that id, or its run has expired; /api/v1/runs/ID lists a run's"

static const char *describe_check(const json_t *catalogue, const char *check) {
    for (size_t i = 0; i < json_array_size(catalogue); i++)
        if (text_equal(json_get_text(json_array_get(catalogue, i), "name"), check))
            return json_get_text(json_array_get(catalogue, i), "description");
    return NULL;
}

/* NULL if there is none, and after a failure. */
static json_t *find_subject(Sql *sql, const AsyncQuery *query) {
    json_t *subject;
    if (!result_detail_find(sql, query->id, query->now, &subject) || !subject)
        return NULL;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    const char *description = describe_check(query->input, json_get_text(subject, "check"));
    json_object_update_new(
        subject, json_pack("{so so so sb}", "host", json_text(host), "description", json_text(description),
                           "replay", json_sprintf("gpuvet replay %" PRId64, query->id), "reproducer",
                           json_is_object(json_object_get(json_object_get(subject, "evidence"), "case"))));
    return subject;
}

static void take_text(AsyncQuery *query, char *text) {
    if (text)
        text_add(&query->body, text);
    free(text);
}

static bool read_result(Sql *sql, AsyncQuery *query) {
    json_t *subject = find_subject(sql, query);
    /* Not async_query_set_json, which would round the numbers of the case. */
    take_text(query, subject ? json_dumps(subject, JSON_COMPACT) : NULL);
    json_decref(subject);
    return !sql->error;
}

static bool read_reproducer(Sql *sql, AsyncQuery *query) {
    json_t *subject = find_subject(sql, query);
    take_text(query, subject ? report_reproducer(subject, &query->not_found) : NULL);
    json_decref(subject);
    return !sql->error;
}

static bool read_report(Sql *sql, AsyncQuery *query) {
    json_t *subject = find_subject(sql, query);
    take_text(query, subject ? report_markdown(subject, query->params.anonymous) : NULL);
    json_decref(subject);
    return !sql->error;
}

static bool read_id(Request *request, const char *text, int64_t *id) {
    bool valid = url_params_parse_id(text, id);
    if (!valid)
        request_answer_error(request, MHD_HTTP_NOT_FOUND, NO_SUCH_RESULT);
    return valid;
}

static void find(Request *request, const char *id, unsigned parameters, AsyncQuery *query) {
    problem_set(&query->not_found, NO_SUCH_RESULT);
    if (!url_params_read(request, parameters, &query->params) || !read_id(request, id, &query->id))
        return;
    query->input = json_incref(*request->backend->catalogue);
    async_query_start(request, query);
}

void result_routes_find(Request *request, const char *id) {
    find(request, id, 0, &(AsyncQuery){.work = read_result});
}

/* It takes "anonymous" as the report does, and never names the machine anyway. */
void result_routes_get_reproducer(Request *request, const char *id) {
    find(request, id, PARAM_ANONYMOUS,
         &(AsyncQuery){.work = read_reproducer,
                       .content_type = "text/x-c; charset=utf-8",
                       .file_name = "reproducer.c"});
}

void result_routes_get_report(Request *request, const char *id) {
    find(request, id, PARAM_ANONYMOUS,
         &(AsyncQuery){
             .work = read_report, .content_type = "text/markdown; charset=utf-8", .file_name = "report.md"});
}

typedef struct {
    Request *request;
    int64_t id;
    json_t *body, *recipe;
} ReplayLookup;

static bool read_recipe(Sql *sql, void *context) {
    ReplayLookup *replay = context;
    return result_detail_find_replay(sql, replay->id, &replay->recipe);
}

static void on_recipe(const Problem *failure, void *context) {
    ReplayLookup replay = *(ReplayLookup *)context;
    free(context);
    if (replay.recipe) {
        command_routes_submit(replay.request, "replay",
                              json_pack("{so so}", "body", replay.body, "recipe", replay.recipe));
        return;
    }
    request_answer_error(replay.request, failure ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_NOT_FOUND, "%s",
                         failure ? failure->text : NO_SUCH_RESULT);
    request_resume(replay.request);
    json_decref(replay.body);
}

void result_routes_replay(Request *request, const char *id) {
    int64_t number;
    json_t *body = read_id(request, id, &number) && async_query_admit(request)
                       ? command_routes_read_body(request)
                       : NULL;
    if (!body)
        return;
    ReplayLookup *replay = xmalloc(sizeof *replay);
    *replay = (ReplayLookup){.request = request, .id = number, .body = body};
    database_query(request->backend->database, read_recipe, on_recipe, replay);
    request_suspend(request);
}
