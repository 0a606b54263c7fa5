/* Finished runs as JUnit XML. */
#pragma once

#include "cli/multi_run.h"

/* The caller frees it. */
char *junit_write(const MultiRun *multi);
