/* Reads and checks the parameters in the URL of a route that lists history. */
#pragma once

#include "web/request.h"

typedef enum {
    PARAM_DEVICE = 1 << 0,
    PARAM_OUTCOME = 1 << 1,
    PARAM_STATE = 1 << 2,
    PARAM_CHECK = 1 << 3,
    PARAM_LIMIT = 1 << 4,
    PARAM_BEFORE_ID = 1 << 5,
    PARAM_BEFORE_DAY = 1 << 6,
    PARAM_PERIOD = 1 << 7, /* from and to */
    PARAM_PROFILE = 1 << 8,
    PARAM_ANONYMOUS = 1 << 9,
    PARAM_LISTS = 1 << 10, /* device and check, each with commas */
} UrlParam;

typedef struct {
    RunFilter filter;
    const char *check, *devices; /* they live as long as the request, and may be NULL */
    int64_t from, to;            /* both are included */
    Profile profile;             /* PROFILE_COUNT for any */
    bool anonymous;
} UrlParams;

/* `allowed` holds UrlParam bits. A wrong parameter is answered with 400, and gives false. */
bool url_params_read(Request *request, unsigned allowed, UrlParams *params);
/* A number from 1 up, in digits. */
bool url_params_parse_id(const char *text, int64_t *id);
