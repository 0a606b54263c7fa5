/* A batch of runs as JUnit XML. */
#pragma once

#include "cli/batch.h"

void junit_add(Text *out, const Batch *batch);
