/* The checks that the installed worker has. */
#pragma once

#include "common/model/profile.h"
#include "common/util/json.h"
#include "common/util/problem.h"

/* Asks the worker, which loads no driver for this, and waits for its answer; call it before the event
 * loop runs. Gives an array of {"name", "family", "description", "profiles"}, or NULL. */
json_t *check_list_load(Problem *problem);
/* Lists, in running order, the profile's checks that match any glob, or all if there are no globs. A family's
 * name selects its checks. Fails if a glob matches nothing. */
bool check_list_select(const json_t *check_list, Profile profile, const TextList *globs, TextList *names,
                       Problem *problem);
