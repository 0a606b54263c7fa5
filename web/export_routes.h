/* The history as a download. A page is read only when the client has taken the one before. */
#pragma once

#include "web/request.h"

void export_routes_get_csv(Request *request);
void export_routes_get_json(Request *request);
