/* The environment variables that change what drivers do. A run records those that are set. */
#pragma once

#include "common/util/json.h"

/* An object of their names and values. */
json_t *environment_of_drivers(void);
