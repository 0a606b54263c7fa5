/* One line per message on standard error, with a priority that the journal understands. */
#pragma once

#include <stdbool.h>

#include "common/util/alloc.h"

enum { LOG_LINE_SIZE = 2048 };

void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void log_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Whether standard error is systemd's journal. */
bool log_goes_to_journal(void);
