#include "runner/defects/version_range.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *read_version(const char *at, Version *version) {
    *version = (Version){0};
    while (isdigit((unsigned char)*at) && version->count < VERSION_MAX_PARTS) {
        char *end;
        version->parts[version->count++] = strtoul(at, &end, 10);
        at = end;
        if (*at != '.' || !isdigit((unsigned char)at[1]))
            break;
        at++;
    }
    return at;
}

/* Compares only the parts that the bound has, so 6.1 equals the bound 6. */
static int compare(const Version *version, const Version *bound) {
    for (size_t i = 0; i < bound->count; i++)
        if (version->parts[i] != bound->parts[i])
            return version->parts[i] < bound->parts[i] ? -1 : 1;
    return 0;
}

static const char *past_spaces(const char *at) {
    return at + strspn(at, " \t");
}

static bool is_word(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0 && !*past_spaces(text + strlen(word));
}

/* strtoul gives ULONG_MAX for every number that is too large. */
static bool overflowed(const Version *version) {
    for (size_t i = 0; i < version->count; i++)
        if (version->parts[i] == ULONG_MAX)
            return true;
    return false;
}

bool version_range_parse(const char *text, VersionRange *range, Problem *problem) {
    *range = (VersionRange){0};
    text = past_spaces(text);
    if (is_word(text, "any") || is_word(text, "*"))
        return true;
    const char *at = past_spaces(read_version(text, &range->first));
    range->last = range->first;
    if (strncmp(at, "..", 2) == 0)
        at = past_spaces(read_version(past_spaces(at + 2), &range->last));
    if (*at || !(range->first.count || range->last.count) || overflowed(&range->first) ||
        overflowed(&range->last))
        return problem_set(
            problem, "'%.60s' is no range of versions; write it like any, 6.0, 3.1..6.0 or 580..", text);
    return compare(&range->first, &range->last) <= 0 ||
           problem_set(problem, "the range '%.60s' ends before it starts; put the older version first", text);
}

bool version_range_holds(const VersionRange *range, const char *driver_version) {
    Version version;
    read_version(driver_version + strcspn(driver_version, "0123456789"), &version);
    if (!version.count)
        return !range->first.count && !range->last.count;
    return compare(&version, &range->first) >= 0 && compare(&version, &range->last) <= 0;
}
