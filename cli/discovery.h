/* A survey of the drivers, waited for. */
#pragma once

#include "common/clock.h"
#include "runner/bus.h"

#define DISCOVERY_DEFAULT_TIMEOUT_NS (30 * NS_PER_SECOND)

typedef struct {
    Device *devices; /* those that the selector matches */
    size_t device_count;
    UnlistedCard *unlisted; /* likewise */
    size_t unlisted_count;
    json_t *drivers;
} Discovery;

/* Warns of broken drivers and unlisted cards, and says why if nothing matches. False if interrupted. */
bool discovery_run(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns);
/* The same for a caller that shows the unlisted cards itself. */
bool discovery_list(Discovery *discovery, sd_event *loop, const char *selector, int64_t timeout_ns);
void discovery_clear(Discovery *discovery);
