/* Which path gives what. */
#pragma once

#include "web/request.h"

/* Before the body is read: answers a request that would change something and may not. */
void routes_screen(Request *request, const char *method, const char *path);
/* Answers a request that passed the screen, or suspends it and resumes it once it is answered. */
void routes_dispatch(Request *request, const char *method, const char *path);
