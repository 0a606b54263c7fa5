/* A device's times, metrics and sensors against time. */
#pragma once

#include "common/model/profile.h"
#include "db/period.h"

enum { SERIES_MAX_POINTS = 1500 };

/* Adds the JSON of /api/v1/series: of `check`, or of whole runs if that is NULL. With PROFILE_COUNT it takes
 * the first profile that has the check. It is one transaction; on false, `sql` holds the cause. */
bool series_write(Sql *sql, const Period *period, const char *check, Profile profile, Text *out);
