/* A profile: how much a run tests. */
#pragma once

#include <stdint.h>

#include "common/problem.h"

typedef enum { PROFILE_QUICK, PROFILE_DEEP, PROFILE_SOAK, PROFILE_COUNT } Profile;

const char *profile_name(Profile profile);
bool profile_parse(const char *name, Profile *profile, Problem *problem);
/* How long one check may take unless the user says otherwise. */
int64_t profile_default_timeout_ns(Profile profile);
