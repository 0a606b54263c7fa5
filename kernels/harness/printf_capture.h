/* Collects what kernels print, which drivers write to the process's standard output. */
#pragma once

#include <stdbool.h>

/* Call it before a driver is loaded: some keep a copy of the descriptor. */
bool printf_capture_open(void);
/* All that was printed since the last call, up to 1 MiB. The caller frees it. */
char *printf_capture_take(void);
