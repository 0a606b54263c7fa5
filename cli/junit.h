/* Finished runs as JUnit XML. */
#pragma once

#include "cli/multi_run.h"

void junit_add(Text *out, const MultiRun *multi);
