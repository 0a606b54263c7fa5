/* What has changed between two runs, check by check and variant by variant. Pure functions. */
#pragma once

#include "common/util/json.h"

/* The runs are from compare_input_read. Gives {"compared", "notes", "changes", "figures"}. */
json_t *compare_checks(const json_t *before, const json_t *after);
/* Whether any check of the run passed or had a fault. */
bool compare_checks_tested_any(const json_t *run);
