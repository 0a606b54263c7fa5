#include "web/url_params.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/clock.h"
#include "web/timestamp.h"

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1000, MAX_TERMS = 256 };

bool url_params_parse_id(const char *text, int64_t *id) {
    errno = 0;
    *id = strtoll(text, NULL, 10);
    return !errno && !text[strspn(text, "0123456789")] && *id >= 1;
}

static bool read_device(const char *value, UrlParams *params, Problem *problem) {
    if (strlen(value) >= sizeof params->filter.device)
        return problem_set(problem, "device is too long for an id; take one from /api/v1/status");
    memcpy(params->filter.device, value, strlen(value) + 1);
    return true;
}

static bool read_outcome(const char *value, UrlParams *params, Problem *problem) {
    params->filter.by_outcome = outcome_parse(value, &params->filter.outcome);
    if (params->filter.by_outcome)
        return true;
    problem_set(problem, "there is no outcome '%.60s'; choose from:", value);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        problem_set(problem, "%s%s %s", problem->text, outcome ? "," : "", outcome_name(outcome));
    return false;
}

static bool read_state(const char *value, UrlParams *params, Problem *problem) {
    params->filter.by_open = true;
    params->filter.open = text_equal(value, "open");
    return params->filter.open || text_equal(value, "closed") ||
           problem_set(problem, "there is no state '%.60s'; choose from: open, closed", value);
}

static bool read_check(const char *value, UrlParams *params, Problem *problem) {
    params->check = value;
    return !strpbrk(value, "*?,") ||
           problem_set(problem, "check takes one full name, not '%.60s'; /api/v1/checks lists them", value);
}

static bool read_limit(const char *value, UrlParams *params, Problem *problem) {
    return (url_params_parse_id(value, &params->filter.limit) && params->filter.limit <= MAX_LIMIT) ||
           problem_set(problem, "limit must be a number from 1 to %d, not '%.60s'", MAX_LIMIT, value);
}

static bool read_before_id(const char *value, UrlParams *params, Problem *problem) {
    return url_params_parse_id(value, &params->filter.before) ||
           problem_set(problem, "before must be an id from this list, not '%.60s'", value);
}

static bool read_before_day(const char *value, UrlParams *params, Problem *problem) {
    char *timestamp = xasprintf("%s%s", value, strchr(value, 'T') ? "" : "T00:00:00Z");
    bool valid = clock_parse(timestamp, &params->filter.before) && params->filter.before > 0;
    free(timestamp);
    return valid || problem_set(problem, "before must be a day such as 2026-12-25, not '%.60s'", value);
}

static bool read_moment(const char *name, const char *value, bool is_end, int64_t *seconds,
                        Problem *problem) {
    return timestamp_parse(value, is_end, seconds) ||
           problem_set(problem,
                       "%s must be a day or a time since 1970, such as 2026-12-25 or 2026-12-25T10:15:00Z, "
                       "not '%.60s'",
                       name, value);
}

static bool read_from(const char *value, UrlParams *params, Problem *problem) {
    return read_moment("from", value, false, &params->from, problem);
}

static bool read_to(const char *value, UrlParams *params, Problem *problem) {
    return read_moment("to", value, true, &params->to, problem);
}

static bool read_profile(const char *value, UrlParams *params, Problem *problem) {
    return profile_parse(value, &params->profile, problem);
}

static bool read_anonymous(const char *value, UrlParams *params, Problem *problem) {
    params->anonymous = text_equal(value, "1") || text_equal(value, "true");
    return params->anonymous || text_equal(value, "0") || text_equal(value, "false") ||
           problem_set(problem, "anonymous must be 1 or 0, not '%.60s'", value);
}

static bool read_list(const char *name, const char *value, const char **list, Problem *problem) {
    *list = value;
    size_t terms = 1;
    for (const char *comma = value; (comma = strchr(comma, ',')); comma++)
        terms++;
    return (terms <= MAX_TERMS && value[strspn(value, ", ")]) ||
           problem_set(problem, "%s must name from 1 to %d, with commas between", name, MAX_TERMS);
}

static bool read_devices(const char *value, UrlParams *params, Problem *problem) {
    return read_list("device", value, &params->devices, problem);
}

static bool read_checks(const char *value, UrlParams *params, Problem *problem) {
    return read_list("check", value, &params->check, problem);
}

typedef struct {
    UrlParam bit;
    const char *name;
    bool (*read)(const char *value, UrlParams *params, Problem *problem);
} ParamRule;

static const ParamRule parameters[] = {
    {PARAM_DEVICE, "device", read_device},
    {PARAM_OUTCOME, "outcome", read_outcome},
    {PARAM_STATE, "state", read_state},
    {PARAM_CHECK, "check", read_check},
    {PARAM_LIMIT, "limit", read_limit},
    {PARAM_BEFORE_ID, "before", read_before_id},
    {PARAM_BEFORE_DAY, "before", read_before_day},
    {PARAM_LISTS, "device", read_devices},
    {PARAM_LISTS, "check", read_checks},
    {PARAM_PROFILE, "profile", read_profile},
    {PARAM_PERIOD, "from", read_from},
    {PARAM_PERIOD, "to", read_to},
    {PARAM_ANONYMOUS, "anonymous", read_anonymous},
};

typedef struct {
    UrlParams *params;
    unsigned allowed;
    bool given[COUNT_OF(parameters)];
    bool valid;
    Problem problem;
} ParamReader;

static bool refuse_name(ParamReader *reader, const char *name) {
    Text choices = {0};
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (reader->allowed & parameters[i].bit)
            text_printf(&choices, "%s%s", choices.length ? ", " : "", parameters[i].name);
    problem_set(&reader->problem, "there is no parameter '%.60s'; %s%s", name,
                choices.length ? "choose from: " : "this route takes none",
                choices.length ? choices.bytes : "");
    free(choices.bytes);
    return false;
}

static bool read_parameter(ParamReader *reader, const char *name, const char *value) {
    for (const ParamRule *parameter = parameters; parameter < parameters + COUNT_OF(parameters);
         parameter++) {
        if (!(reader->allowed & parameter->bit) || !text_equal(name, parameter->name))
            continue;
        if (reader->given[parameter - parameters])
            return problem_set(&reader->problem, "%s is given twice; give it once", name);
        reader->given[parameter - parameters] = true;
        /* An empty value is a form's blank field, and is ignored. A bare "?anonymous" has no value at all. */
        value = !*value && parameter->bit == PARAM_ANONYMOUS ? "1" : value;
        return !*value || parameter->read(value, reader->params, &reader->problem);
    }
    return refuse_name(reader, name);
}

static enum MHD_Result on_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_size, const char *value, size_t value_size) {
    (void)kind;
    ParamReader *reader = context;
    value = value ? value : "";
    if (strlen(name) != name_size || strlen(value) != value_size)
        reader->valid = problem_set(&reader->problem, "the parameter '%.60s' holds a NUL byte", name);
    else if (*name || *value)
        reader->valid = read_parameter(reader, name, value);
    return reader->valid ? MHD_YES : MHD_NO;
}

bool url_params_read(Request *request, unsigned allowed, UrlParams *params) {
    *params = (UrlParams){.filter.limit = DEFAULT_LIMIT, .to = INT64_MAX, .profile = PROFILE_COUNT};
    ParamReader reader = {.params = params, .allowed = allowed, .valid = true};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, on_parameter, &reader);
    if (reader.valid && params->from > params->to)
        reader.valid = problem_set(&reader.problem, "from is later than to; swap them");
    if (!reader.valid)
        request_answer_error(request, MHD_HTTP_BAD_REQUEST, "%s", reader.problem.text);
    return reader.valid;
}
