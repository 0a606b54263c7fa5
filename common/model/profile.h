/* A profile: how much a run tests. */
#pragma once

#include <stdint.h>

#include "common/util/problem.h"

typedef enum { PROFILE_QUICK, PROFILE_DEEP, PROFILE_SOAK, PROFILE_FUZZ, PROFILE_HUNT, PROFILE_COUNT } Profile;

const char *profile_name(Profile profile);
/* A failure leaves `*profile` as it was. */
bool profile_parse(const char *name, Profile *profile, Problem *problem);
/* Whether the profile runs for a given duration, and not through a fixed list. */
bool profile_has_duration(Profile profile);
int64_t profile_default_duration_ns(Profile profile);
/* How long one check may take unless the user says otherwise. */
int64_t profile_default_timeout_ns(Profile profile);
