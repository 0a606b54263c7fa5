/* The routes that change things: each hands its body to a command of the backend. */
#pragma once

#include "web/request.h"

void command_route_post(Request *request, const char *command);

/* Its two halves, for a route that looks something up in between. NULL once it has answered with 400. */
json_t *command_route_read_body(Request *request);
/* Takes the body. The request is answered and resumed, now or later. */
void command_route_hand_over(Request *request, const char *command, json_t *body);
