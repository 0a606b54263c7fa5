/* The parameters of the routes that list history. */
#pragma once

#include "web/request.h"

typedef enum {
    QUERY_DEVICE = 1 << 0,
    QUERY_OUTCOME = 1 << 1,
    QUERY_STATE = 1 << 2,
    QUERY_CHECK = 1 << 3,
    QUERY_LIMIT = 1 << 4,
    QUERY_BEFORE_ID = 1 << 5,
    QUERY_BEFORE_DAY = 1 << 6,
    QUERY_PERIOD = 1 << 7, /* from and to */
    QUERY_PROFILE = 1 << 8,
    QUERY_ANONYMOUS = 1 << 9,
    QUERY_LISTS = 1 << 10, /* device and check, each with commas */
} QueryParameter;

typedef struct {
    RunFilter filter;
    const char *check, *devices; /* they live as long as the request, and may be NULL */
    int64_t from, to;            /* both are included */
    Profile profile;             /* PROFILE_COUNT for any */
    bool anonymous;
} Query;

/* `allowed` holds QueryParameter bits. False once it has answered with 400. */
bool query_read(Request *request, unsigned allowed, Query *query);
/* A number from 1 up, in digits. */
bool query_parse_id(const char *text, int64_t *id);
