#include "web/history_routes.h"

#include "web/query.h"

enum { PAGED = QUERY_DEVICE | QUERY_LIMIT | QUERY_BEFORE_ID };

typedef bool Lister(Database *database, const RunFilter *filter, QueryCallback *callback, void *context);
typedef bool Finder(Database *database, int64_t id, QueryCallback *callback, void *context);

static void on_answer(json_t *answer, const Problem *failure, void *request) {
    if (failure)
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
    else
        request_answer_json(request, MHD_HTTP_OK, answer);
    request_resume(request);
}

static void on_record(json_t *answer, const Problem *failure, Request *request, const char *noun) {
    if (answer || failure) {
        on_answer(answer, failure, request);
        return;
    }
    request_answer_error(request, MHD_HTTP_NOT_FOUND, "there is no %s with that id; /api/v1/%ss lists them",
                         noun, noun);
    request_resume(request);
}

static void on_run(json_t *answer, const Problem *failure, void *request) {
    on_record(answer, failure, request, "run");
}

static void on_incident(json_t *answer, const Problem *failure, void *request) {
    on_record(answer, failure, request, "incident");
}

static void await_answer(Request *request, bool queued) {
    if (queued) {
        request_suspend(request);
        return;
    }
    request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "%d history queries are waiting already; try again in a moment",
                         DATABASE_MAX_QUERIES);
    request_add_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "1");
}

static void list(Request *request, unsigned parameters, Lister *lister) {
    Query query;
    if (query_read(request, parameters, &query))
        await_answer(request, lister(request->backend->database, &query.filter, on_answer, request));
}

static void find(Request *request, const char *id, Finder *finder, QueryCallback *callback) {
    int64_t number;
    if (query_parse_id(id, &number))
        await_answer(request, finder(request->backend->database, number, callback, request));
    else
        callback(NULL, NULL, request);
}

void history_routes_list_runs(Request *request) {
    list(request, PAGED | QUERY_OUTCOME, database_list_runs);
}

void history_routes_find_run(Request *request, const char *id) {
    find(request, id, database_find_run, on_run);
}

void history_routes_list_incidents(Request *request) {
    list(request, PAGED | QUERY_STATE, database_list_incidents);
}

void history_routes_find_incident(Request *request, const char *id) {
    find(request, id, database_find_incident, on_incident);
}

void history_routes_list_comparisons(Request *request) {
    list(request, PAGED, database_list_comparisons);
}

void history_routes_list_days(Request *request) {
    Query query;
    if (query_read(request, QUERY_DEVICE | QUERY_CHECK | QUERY_LIMIT | QUERY_BEFORE_DAY, &query))
        await_answer(request, database_list_days(request->backend->database, &query.filter, query.check,
                                                 on_answer, request));
}
