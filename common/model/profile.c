#include "common/model/profile.h"

#include <stdlib.h>
#include <strings.h>

#include "common/util/clock.h"
#include "common/util/text.h"

static const struct {
    const char *name;
    int64_t timeout_seconds, duration_seconds;
} profiles[PROFILE_COUNT] = {
    [PROFILE_QUICK] = {"quick", 120, 0}, [PROFILE_DEEP] = {"deep", 600, 0},
    [PROFILE_SOAK] = {"soak", 120, 60},  [PROFILE_FUZZ] = {"fuzz", 15, 600},
    [PROFILE_HUNT] = {"hunt", 120, 600},
};

const char *profile_name(Profile profile) {
    return profiles[profile].name;
}

bool profile_parse(const char *name, Profile *profile, Problem *problem) {
    for (Profile known = 0; known < PROFILE_COUNT; known++)
        if (strcasecmp(name, profiles[known].name) == 0) {
            *profile = known;
            return true;
        }
    Text choices = {0};
    for (Profile known = 0; known < PROFILE_COUNT; known++)
        text_printf(&choices, "%s%s", known ? ", " : "", profiles[known].name);
    problem_set(problem, "there is no profile '%.60s'; choose from: %s", name, choices.bytes);
    free(choices.bytes);
    return false;
}

bool profile_has_duration(Profile profile) {
    return profiles[profile].duration_seconds > 0;
}

int64_t profile_default_duration_ns(Profile profile) {
    return profiles[profile].duration_seconds * NS_PER_SECOND;
}

int64_t profile_default_timeout_ns(Profile profile) {
    return profiles[profile].timeout_seconds * NS_PER_SECOND;
}
