/* Finished runs as text: a table of results for each device, then the verdicts. */
#pragma once

#include "cli/multi_run.h"
#include "common/format/display.h"

/* `timeout_ns` is the user's --timeout or 0, for the command that repeats a fault. */
void run_text_add(Text *out, Display display, const MultiRun *multi, int64_t timeout_ns);
