/* The routes that change things: each hands its body to a command of the backend. */
#pragma once

#include "web/request.h"

void command_route_post(Request *request, const char *command);
