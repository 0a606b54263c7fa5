/* Live lines on a terminal's standard error, one per device, that leave no trace. */
#pragma once

#include "runner/run/runner.h"

typedef struct {
    const Device *device;
    RunProgress progress;
} ProgressLine;

/* Replaces the lines drawn before. Does nothing unless standard error is a terminal and ours to use. */
void progress_draw(const ProgressLine *lines, size_t count);
void progress_erase(void);
