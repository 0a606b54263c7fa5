/* The routes that change things: each hands its body to a command of the backend. */
#pragma once

#include "web/request.h"

void command_routes_post(Request *request, const char *command);

/* The two steps of command_routes_post, for a route that looks something up between them. A wrong body is
 * answered with 400, and gives NULL. */
json_t *command_routes_read_body(Request *request);
/* Takes the body. The request is answered and resumed, now or later. */
void command_routes_submit(Request *request, const char *command, json_t *body);
