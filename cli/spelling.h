/* Which command or flag a mistyped one was meant to be. */
#pragma once

#include <stdbool.h>

/* Whether `typed` is the start of `word` or one slip from it, but for letter case and leading dashes. */
bool spelling_is_close(const char *typed, const char *word);
