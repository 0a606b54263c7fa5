/* Ranges of driver versions, compared number by number. */
#pragma once

#include <stddef.h>

#include "common/util/problem.h"

enum { VERSION_MAX_PARTS = 8 };

typedef struct {
    unsigned long parts[VERSION_MAX_PARTS];
    size_t count;
} Version;

/* An end with no parts is open; so a zeroed range holds every version. */
typedef struct {
    Version first, last;
} VersionRange;

/* Reads "any", "6.0", "3.1..6", "580.." or "..7.1". Both ends are included, and "6" stands for all of 6.x. */
bool version_range_parse(const char *text, VersionRange *range, Problem *problem);
/* Looks at the first dotted number in a driver's version text: 3.1 in "3.1+debian". */
bool version_range_holds(const VersionRange *range, const char *driver_version);
