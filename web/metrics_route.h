/* GET /metrics. */
#pragma once

#include "web/request.h"

void metrics_route_get(Request *request);
