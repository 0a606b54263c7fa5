/* The routes of one result: its JSON, its bug report, its reproducer and its replay. */
#pragma once

#include "web/request.h"

void result_routes_find(Request *request, const char *id);
void result_routes_get_reproducer(Request *request, const char *id);
void result_routes_get_report(Request *request, const char *id);
void result_routes_replay(Request *request, const char *id);
