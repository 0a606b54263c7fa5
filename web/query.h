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
} QueryParameter;

typedef struct {
    RunFilter filter;
    const char *check; /* lives as long as the request; may be NULL */
} Query;

/* `allowed` holds QueryParameter bits. False once it has answered with 400. */
bool query_read(Request *request, unsigned allowed, Query *query);
/* A number from 1 up, in digits. */
bool query_parse_id(const char *text, int64_t *id);
