/* Runs one case on an open device. */
#pragma once

#include "common/case/case.h"
#include "kernels/harness/build.h"

/* Sets the outcome of `result`, and adds to its count of values, kernel time and metrics. Returns the time
 * that the steps took by the host's clock. */
int64_t execute_case(const Session *session, const SourceUnit *unit, const Case *test, Result *result);
