/* Asks the drivers for their devices, waits for them, and applies a selector. */
#pragma once

#include "common/util/clock.h"
#include "runner/discovery/unlisted.h"

#define DISCOVERY_DEFAULT_TIMEOUT_NS (30 * NS_PER_SECOND)

typedef struct {
    Device *devices; /* those that the selector matches */
    size_t device_count;
    UnlistedGpu *unlisted; /* likewise */
    size_t unlisted_count;
    json_t *drivers;
    bool has_broken_driver;
    bool has_unmatched_term; /* an error has named it */
} DeviceSelection;

/* Warns of broken drivers and unlisted cards, and says why if nothing matches. False if interrupted. */
bool device_selection_for_run(DeviceSelection *selection, sd_event *loop, const char *selector,
                              int64_t timeout_ns);
/* The same for a caller that shows the unlisted cards itself. */
bool device_selection_for_listing(DeviceSelection *selection, sd_event *loop, const char *selector,
                                  int64_t timeout_ns);
void device_selection_clear(DeviceSelection *selection);
