/* The routes that read the database. Each runs as an AsyncQuery. */
#pragma once

#include "web/request.h"

void history_routes_list_runs(Request *request);
void history_routes_find_run(Request *request, const char *id);
void history_routes_list_incidents(Request *request);
void history_routes_find_incident(Request *request, const char *id);
void history_routes_list_comparisons(Request *request);
void history_routes_list_days(Request *request);
void history_routes_get_series(Request *request);
void history_routes_get_readings(Request *request);
void history_routes_get_grid(Request *request);
void history_routes_list_qualifications(Request *request);
void history_routes_find_qualification(Request *request, const char *id);
void history_routes_get_qualification_page(Request *request, const char *id);
