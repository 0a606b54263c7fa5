/* Finished runs as text: a table of results for each device, then the verdicts. */
#pragma once

#include "cli/batch.h"
#include "common/format/display.h"

/* `timeout_ns` is the user's --timeout or 0, for the command that repeats a fault. */
void batch_report_add(Text *out, Display display, const Batch *batch, int64_t timeout_ns);
