/* When scheduled deep runs are due. Pure functions of the wall clock and the time zone. */
#pragma once

#include <stdint.h>

#include "common/util/problem.h"

typedef enum { DEEP_AUTO, DEEP_ALWAYS, DEEP_NEVER } DeepMode;

/* Minutes of the local day; it may span midnight. A zeroed one is the whole day. */
typedef struct {
    int opens, closes;
} Window;

typedef struct {
    DeepMode mode;
    int64_t interval_ns;
    Window window;
} DeepSettings;

/* Reads "22:00-06:00" or "any". */
bool window_parse(const char *text, Window *window, Problem *problem);
/* The caller frees it. */
char *window_format(Window window);
bool window_is_open(Window window, int64_t now);

/* The earliest time, from `now` on, for the run after the one at `last`. `delay` is this device's share of
 * the jitter, in seconds. */
int64_t deep_plan_next(const DeepSettings *plan, int64_t last, int64_t delay, int64_t now);
