/* Which command or flag a mistyped one was meant to be. */
#pragma once

#include <stdbool.h>

/* Whether `typed` is the start of `word` or one typing error from it. Letter case and leading dashes are
 * ignored. */
bool suggest_is_close(const char *typed, const char *word);
