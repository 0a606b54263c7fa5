#include "web/history_routes.h"

#include "db/days.h"
#include "db/grid.h"
#include "db/history.h"
#include "db/ledger.h"
#include "db/run_list.h"
#include "db/series.h"
#include "web/inquiry.h"

enum { PAGED = QUERY_DEVICE | QUERY_LIMIT | QUERY_BEFORE_ID };

typedef bool Work(Sql *sql, Inquiry *inquiry);

static void list(Request *request, unsigned parameters, Work *work) {
    Inquiry inquiry = {.work = work};
    if (!query_read(request, parameters, &inquiry.query))
        return;
    if (parameters & QUERY_PERIOD && !*inquiry.query.filter.device)
        request_answer_error(request, MHD_HTTP_BAD_REQUEST, "give a device: an id from /api/v1/status");
    else
        inquiry_start(request, &inquiry);
}

static void find(Request *request, const char *id, const char *noun, Work *work) {
    Inquiry inquiry = {.work = work};
    problem_set(&inquiry.absence, "there is no %s with that id; /api/v1/%ss lists them", noun, noun);
    if (query_parse_id(id, &inquiry.id))
        inquiry_start(request, &inquiry);
    else
        request_answer_error(request, MHD_HTTP_NOT_FOUND, "%s", inquiry.absence.text);
}

static bool read_runs(Sql *sql, Inquiry *inquiry) {
    return run_list_write(sql, &inquiry->query.filter, &inquiry->body);
}

void history_routes_list_runs(Request *request) {
    list(request, PAGED | QUERY_OUTCOME, read_runs);
}

static bool read_run(Sql *sql, Inquiry *inquiry) {
    Run *run;
    bool read = history_find_run(sql, inquiry->id, &run);
    inquiry_set_json(inquiry, run ? run_to_json(run, RUN_WITH_RESULTS) : NULL);
    run_free(run);
    return read;
}

void history_routes_find_run(Request *request, const char *id) {
    find(request, id, "run", read_run);
}

static bool read_incidents(Sql *sql, Inquiry *inquiry) {
    json_t *json;
    bool read = ledger_list_incidents(sql, &inquiry->query.filter, &json);
    inquiry_set_json(inquiry, json);
    return read;
}

void history_routes_list_incidents(Request *request) {
    list(request, PAGED | QUERY_STATE, read_incidents);
}

static bool read_incident(Sql *sql, Inquiry *inquiry) {
    json_t *json;
    bool read = ledger_find_incident(sql, inquiry->id, &json);
    inquiry_set_json(inquiry, json);
    return read;
}

void history_routes_find_incident(Request *request, const char *id) {
    find(request, id, "incident", read_incident);
}

static bool read_comparisons(Sql *sql, Inquiry *inquiry) {
    json_t *json;
    bool read = ledger_list_comparisons(sql, &inquiry->query.filter, &json);
    inquiry_set_json(inquiry, json);
    return read;
}

void history_routes_list_comparisons(Request *request) {
    list(request, PAGED, read_comparisons);
}

static bool read_days(Sql *sql, Inquiry *inquiry) {
    json_t *json;
    bool read = days_list(sql, &inquiry->query.filter, inquiry->query.check, &json);
    inquiry_set_json(inquiry, json);
    return read;
}

void history_routes_list_days(Request *request) {
    list(request, QUERY_DEVICE | QUERY_CHECK | QUERY_LIMIT | QUERY_BEFORE_DAY, read_days);
}

static Period period_of(const Inquiry *inquiry) {
    return (Period){inquiry->query.filter.device, inquiry->query.from, inquiry->query.to, inquiry->now};
}

static bool read_series(Sql *sql, Inquiry *inquiry) {
    Period period = period_of(inquiry);
    return series_write(sql, &period, inquiry->query.check, inquiry->query.profile, &inquiry->body);
}

void history_routes_get_series(Request *request) {
    list(request, QUERY_DEVICE | QUERY_CHECK | QUERY_PROFILE | QUERY_PERIOD, read_series);
}

static bool read_grid(Sql *sql, Inquiry *inquiry) {
    Period period = period_of(inquiry);
    return grid_write(sql, &period, &inquiry->body);
}

void history_routes_get_grid(Request *request) {
    list(request, QUERY_DEVICE | QUERY_PERIOD, read_grid);
}
