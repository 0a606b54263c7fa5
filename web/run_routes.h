/* The routes that read stored runs. Their connections sleep while the database's thread works. */
#pragma once

#include "web/request.h"

void run_routes_list(Request *request);
void run_routes_find(Request *request, const char *id);
