#include "web/history_routes.h"

#include <stdlib.h>

#include "db/daemon_state.h"
#include "db/days.h"
#include "db/grid.h"
#include "db/history.h"
#include "db/readings.h"
#include "db/replays.h"
#include "db/run_list.h"
#include "db/series.h"
#include "report/report.h"
#include "web/async_query.h"

enum { PAGED = PARAM_DEVICE | PARAM_LIMIT | PARAM_BEFORE_ID };

typedef bool HistoryReader(Sql *sql, AsyncQuery *query);

static void list(Request *request, unsigned parameters, HistoryReader *work) {
    AsyncQuery query = {.work = work};
    if (!url_params_read(request, parameters, &query.params))
        return;
    /* What has no pages is a chart, and a chart is of one device. */
    if (!(parameters & PARAM_LIMIT) && !*query.params.filter.device)
        request_answer_error(request, MHD_HTTP_BAD_REQUEST, "give a device: an id from /api/v1/status");
    else
        async_query_start(request, &query);
}

static void find(Request *request, const char *id, const char *noun, AsyncQuery query) {
    problem_set(&query.not_found, "there is no %s with that id; /api/v1/%ss lists them", noun, noun);
    if (url_params_parse_id(id, &query.id))
        async_query_start(request, &query);
    else
        request_answer_error(request, MHD_HTTP_NOT_FOUND, "%s", query.not_found.text);
}

static bool read_runs(Sql *sql, AsyncQuery *query) {
    RunFilter filter = query->params.filter;
    filter.from = query->params.from;
    filter.to = query->params.to;
    filter.by_end = filter.from > 0 || filter.to < INT64_MAX;
    return run_list_write(sql, &filter, &query->body);
}

void history_routes_list_runs(Request *request) {
    list(request, PAGED | PARAM_OUTCOME | PARAM_PERIOD, read_runs);
}

static bool read_run(Sql *sql, AsyncQuery *query) {
    Run *run;
    bool read = history_find_run(sql, query->id, &run);
    async_query_set_json(query, run ? run_to_json(run, RUN_WITH_RESULTS) : NULL);
    run_free(run);
    return read;
}

void history_routes_find_run(Request *request, const char *id) {
    find(request, id, "run", (AsyncQuery){.work = read_run});
}

static bool read_incidents(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = daemon_state_list_incidents(sql, &query->params.filter, &json);
    async_query_set_json(query, json);
    return read;
}

void history_routes_list_incidents(Request *request) {
    list(request, PAGED | PARAM_STATE, read_incidents);
}

static bool read_incident(Sql *sql, AsyncQuery *query) {
    json_t *json = json_incref(query->input);
    bool read = (json || daemon_state_find_incident(sql, query->id, &json)) &&
                (!json || replays_add_to_incident(sql, json));
    async_query_set_json(query, json);
    return read;
}

/* An open one comes from memory, since a slow or full disk keeps the database behind the status. */
void history_routes_find_incident(Request *request, const char *id) {
    const Backend *backend = request->backend;
    int64_t number;
    json_t *open = url_params_parse_id(id, &number) ? backend->open_incident(backend->context, number) : NULL;
    find(request, id, "incident", (AsyncQuery){.work = read_incident, .input = open});
}

static bool read_comparisons(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = daemon_state_list_comparisons(sql, &query->params.filter, &json);
    async_query_set_json(query, json);
    return read;
}

void history_routes_list_comparisons(Request *request) {
    list(request, PAGED, read_comparisons);
}

static bool read_days(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = days_list(sql, &query->params.filter, query->params.check, &json);
    async_query_set_json(query, json);
    return read;
}

void history_routes_list_days(Request *request) {
    list(request, PARAM_DEVICE | PARAM_CHECK | PARAM_LIMIT | PARAM_BEFORE_DAY, read_days);
}

static Period period_of(const AsyncQuery *query) {
    return (Period){query->params.filter.device, query->params.from, query->params.to, query->now};
}

static bool read_series(Sql *sql, AsyncQuery *query) {
    Period period = period_of(query);
    return series_write(sql, &period, query->params.check, query->params.profile, &query->body);
}

void history_routes_get_series(Request *request) {
    list(request, PARAM_DEVICE | PARAM_CHECK | PARAM_PROFILE | PARAM_PERIOD, read_series);
}

static bool read_readings(Sql *sql, AsyncQuery *query) {
    Period period = period_of(query);
    return readings_write(sql, &period, &query->body);
}

void history_routes_get_readings(Request *request) {
    list(request, PARAM_DEVICE | PARAM_PERIOD, read_readings);
}

static bool read_grid(Sql *sql, AsyncQuery *query) {
    Period period = period_of(query);
    return grid_write(sql, &period, &query->body);
}

void history_routes_get_grid(Request *request) {
    list(request, PARAM_DEVICE | PARAM_PERIOD, read_grid);
}

static bool read_qualifications(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = daemon_state_list_qualifications(sql, &query->params.filter, &json);
    async_query_set_json(query, json);
    return read;
}

void history_routes_list_qualifications(Request *request) {
    list(request, PARAM_LIMIT | PARAM_BEFORE_ID, read_qualifications);
}

static bool read_qualification(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = daemon_state_find_qualification(sql, query->id, &json);
    async_query_set_json(query, json);
    return read;
}

void history_routes_find_qualification(Request *request, const char *id) {
    find(request, id, "qualification", (AsyncQuery){.work = read_qualification});
}

static bool read_qualification_page(Sql *sql, AsyncQuery *query) {
    json_t *json;
    bool read = daemon_state_find_qualification(sql, query->id, &json);
    char *page = json ? report_qualification_page(json) : NULL;
    if (page)
        text_add(&query->body, page);
    free(page);
    json_decref(json);
    return read;
}

/* A download, since the content security policy forbids the styles that the page holds. */
void history_routes_get_qualification_page(Request *request, const char *id) {
    find(request, id, "qualification",
         (AsyncQuery){.work = read_qualification_page,
                      .content_type = "text/html; charset=utf-8",
                      .file_name = "qualification.html"});
}
