/* The catalogue: every check, in running order. */
#pragma once

#include "kernels/harness/check.h"

/* Returns NULL if there is none of that name. */
const Check *catalogue_find(const char *name);
/* An array of {"name", "family", "description", "profiles"}. */
json_t *catalogue_to_json(void);
