/* What compare_devices found, as JUnit XML. */
#pragma once

#include "common/util/json.h"

/* The caller frees it. */
char *compare_junit(const json_t *comparison);
