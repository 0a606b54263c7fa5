/* Clocks, and time as text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

typedef struct {
    char text[32];
} Timestamp;

typedef struct {
    int64_t monotonic_ns;
    int64_t wall;     /* seconds since 1970 */
    int64_t slept_ns; /* as clock_slept_ns gives it */
} Moment;

Moment moment_now(void);
int64_t clock_monotonic_ns(void);
/* How long the machine has been suspended since it booted, which the monotonic clock leaves out. */
int64_t clock_slept_ns(void);
/* Since 1970. */
int64_t clock_wall_seconds(void);
/* "2026-12-25T10:15:00Z" */
Timestamp clock_format(int64_t wall_seconds);
bool clock_parse(const char *timestamp, int64_t *wall_seconds);
