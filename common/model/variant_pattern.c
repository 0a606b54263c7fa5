#include "common/model/variant_pattern.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

char *variant_pattern_check_part(const char *pattern) {
    return xasprintf("%.*s", (int)strcspn(pattern, ":"), pattern);
}

bool variant_pattern_matches(const char *pattern, const char *check, const char *variant) {
    char *glob = variant_pattern_check_part(pattern);
    size_t length = strlen(glob);
    bool names_check = fnmatch(glob, check, FNM_CASEFOLD) == 0 ||
                       (length == strcspn(check, ".") && strncasecmp(glob, check, length) == 0);
    free(glob);
    /* A name such as "a[0]" is no glob for itself. */
    return names_check && (!variant || !pattern[length] || strcasecmp(pattern + length + 1, variant) == 0 ||
                           fnmatch(pattern + length + 1, variant, FNM_CASEFOLD) == 0);
}

bool variant_patterns_match(const TextList *patterns, const char *check, const char *variant) {
    for (size_t i = 0; i < patterns->count; i++)
        if (variant_pattern_matches(patterns->items[i], check, variant))
            return true;
    return false;
}
