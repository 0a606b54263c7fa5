/* Finds the compute units that took much longer than the others for the same streams. */
#pragma once

#include "common/case/case.h"
#include "common/model/unit_coverage.h"

/* Sets `coverage->slow` for them. `records` is the whole of the comparison's buffer. */
void slow_units_mark(const Comparison *comparison, const void *records, UnitCoverage *coverage);
