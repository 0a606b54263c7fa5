/* The status, as metrics. No label holds a message, a seed or a number that grows. */
#pragma once

#include "common/util/json.h"
#include "web/prometheus.h"

/* `status` is as /api/v1/status gives it. */
void status_metrics_add(PrometheusPage *page, const json_t *status);
