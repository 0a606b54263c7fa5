/* A run's request, as the JSON that its workers get. */
#pragma once

#include "runner/run/runner.h"

/* All but where a worker is to go on. It has "checks" only if they are the same for every worker. */
json_t *orders_make(const RunRequest *request);
