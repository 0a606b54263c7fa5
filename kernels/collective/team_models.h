/* Ways in which drivers get work-group functions wrong. */
#pragma once

#include "kernels/collective/team.h"

/* `in` has the values of groups of `group_size` items, and `expected` a field for each operation. */
void team_models_add(Case *test, const Repertoire *repertoire, const Comparison *expected, const Buffer *in,
                     size_t group_size);
