/* The status, as Prometheus reads it. */
#pragma once

#include "web/request.h"

void metrics_get(Request *request);
