/* Samples the card's power, temperature and clocks on a thread of its own while a long check runs. */
#pragma once

#include "kernels/harness/usage_monitor.h"

typedef struct Timeline Timeline;

/* `length_ns` is how long the check is expected to run, and sets the time between samples. */
Timeline *timeline_open(const UsageMonitor *monitor, int64_t length_ns);
/* Adds a summary to the result's metrics and, with `keeps_samples`, the samples to its evidence. It adds
 * nothing for a card without sensors. Takes NULL. */
void timeline_close(Timeline *timeline, Result *result, bool keeps_samples);
