/* A survey of the drivers, waited for. */
#pragma once

#include "common/clock.h"
#include "runner/survey.h"

#define DISCOVERY_DEFAULT_TIMEOUT_NS (30 * NS_PER_SECOND)

typedef struct {
    Device *devices; /* those that the selector matches */
    size_t device_count;
    json_t *drivers;
} Discovery;

/* Warns of broken drivers, and says why if nothing matches. False if interrupted. */
bool discovery_run(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns);
void discovery_clear(Discovery *discovery);
