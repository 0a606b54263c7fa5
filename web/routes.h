/* Which path gives what. */
#pragma once

#include "web/request.h"

/* Answers the request, or suspends its connection and resumes it once it is answered. */
void routes_dispatch(Request *request, const char *method, const char *path);
/* GET and HEAD. */
bool routes_is_read(const char *method);
