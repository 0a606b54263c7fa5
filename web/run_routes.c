#include "web/run_routes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1000 };

static bool parse_positive(const char *text, int64_t most, int64_t *number) {
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return !errno && !text[strspn(text, "0123456789")] && *number >= 1 && *number <= most;
}

static bool read_device(const char *value, RunFilter *filter, Problem *problem) {
    if (strlen(value) >= sizeof filter->device)
        return problem_set(problem, "device is too long for an id; take one from /api/v1/status");
    memcpy(filter->device, value, strlen(value) + 1);
    return true;
}

static bool read_outcome(const char *value, RunFilter *filter, Problem *problem) {
    filter->by_outcome = outcome_parse(value, &filter->outcome);
    if (filter->by_outcome)
        return true;
    problem_set(problem, "there is no outcome '%.60s'; choose from:", value);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        problem_set(problem, "%s%s %s", problem->text, outcome ? "," : "", outcome_name(outcome));
    return false;
}

static bool read_limit(const char *value, RunFilter *filter, Problem *problem) {
    return parse_positive(value, MAX_LIMIT, &filter->limit) ||
           problem_set(problem, "limit must be a number from 1 to %d, not '%.60s'", MAX_LIMIT, value);
}

static bool read_before(const char *value, RunFilter *filter, Problem *problem) {
    return parse_positive(value, INT64_MAX, &filter->before) ||
           problem_set(problem, "before must be a run's id, not '%.60s'", value);
}

static const struct {
    const char *name;
    bool (*read)(const char *value, RunFilter *filter, Problem *problem);
} parameters[] = {
    {"device", read_device},
    {"outcome", read_outcome},
    {"limit", read_limit},
    {"before", read_before},
};

typedef struct {
    RunFilter filter;
    bool given[COUNT_OF(parameters)];
    bool valid;
    Problem problem;
} FilterReader;

static bool read_parameter(FilterReader *reader, const char *name, const char *value) {
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (!text_equal(name, parameters[i].name))
            continue;
        if (reader->given[i])
            return problem_set(&reader->problem, "%s is given twice; give it once", name);
        reader->given[i] = true;
        /* A form sends its blank fields too. */
        return !*value || parameters[i].read(value, &reader->filter, &reader->problem);
    }
    problem_set(&reader->problem, "there is no parameter '%.60s'; choose from:", name);
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        problem_set(&reader->problem, "%s%s %s", reader->problem.text, i ? "," : "", parameters[i].name);
    return false;
}

static enum MHD_Result on_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    FilterReader *reader = context;
    value = value ? value : "";
    if (strlen(name) != name_size || strlen(value) != value_size)
        reader->valid = problem_set(&reader->problem, "the parameter '%.60s' holds a NUL byte", name);
    else if (*name || *value)
        reader->valid = read_parameter(reader, name, value);
    return reader->valid ? MHD_YES : MHD_NO;
}

static void answer_no_run(Request *request) {
    request_answer_error(request, MHD_HTTP_NOT_FOUND,
                         "there is no run with that id; /api/v1/runs lists them");
}

static void on_answer(json_t *answer, const Problem *failure, void *context) {
    Request *request = context;
    if (failure)
        request_answer_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", failure->text);
    else if (answer)
        request_answer_json(request, MHD_HTTP_OK, answer);
    else
        answer_no_run(request);
    request_resume(request);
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

void run_routes_list(Request *request) {
    FilterReader reader = {.filter.limit = DEFAULT_LIMIT, .valid = true};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, on_parameter, &reader);
    if (reader.valid)
        await_answer(request,
                     database_list_runs(request->backend->database, &reader.filter, on_answer, request));
    else
        request_answer_error(request, MHD_HTTP_BAD_REQUEST, "%s", reader.problem.text);
}

void run_routes_find(Request *request, const char *id) {
    int64_t number;
    if (parse_positive(id, INT64_MAX, &number))
        await_answer(request, database_find_run(request->backend->database, number, on_answer, request));
    else
        answer_no_run(request);
}
