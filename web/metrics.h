/* GET /metrics. */
#pragma once

#include "web/request.h"

void metrics_get(Request *request);
