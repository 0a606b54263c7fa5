/* Durations as people write them. */
#pragma once

#include <stdint.h>

#include "common/util/problem.h"

typedef struct {
    char text[40];
} DurationText;

/* Reads "500ms", "90s", "15m", "1h30m", "1.5h" or "7d": from 1 ms to 365 days, to the nearest ms. */
bool duration_parse(const char *text, int64_t *ns, Problem *problem);
/* A setting, in the form that duration_parse reads: "1h30m". */
DurationText duration_format(int64_t ns);
/* A measurement or an age, to about three digits: "9.00 µs", "1.25 s", "12 min". */
DurationText duration_format_rounded(int64_t ns);
