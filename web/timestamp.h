/* Times as clients write them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads a time of RFC 3339 from 1970 on, to the second; or a day of UTC, which stands for its first second,
 * or with `is_end` for its last. */
bool timestamp_parse(const char *text, bool is_end, int64_t *seconds);
