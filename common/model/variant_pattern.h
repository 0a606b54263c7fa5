/* "CHECK:VARIANT" or "CHECK": globs, in any letter case, that select variants. A family stands for its
 * checks. */
#pragma once

#include "common/util/text.h"

/* The caller frees it. */
char *variant_pattern_check_part(const char *pattern);
/* With a NULL variant, whether it is about the check at all. */
bool variant_pattern_matches(const char *pattern, const char *check, const char *variant);
bool variant_patterns_match(const TextList *patterns, const char *check, const char *variant);
