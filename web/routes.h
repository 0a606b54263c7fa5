/* The table of routes is in routes.c. To add one, write its handler there or in a *_routes.c, add a row to
 * the table, and describe it in openapi.json. */
#pragma once

#include "web/request.h"

/* Before the body is read: refuses a request with a wrong method or path, or a change without the token. */
void routes_check_headers(Request *request, const char *method, const char *path);
/* Answers a request that was not refused there, or suspends it and resumes it once it is answered. */
void routes_dispatch(Request *request, const char *method, const char *path);
