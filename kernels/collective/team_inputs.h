/* Inputs in which each member of a team decides the result in turn. */
#pragma once

#include "kernels/collective/team.h"

/* How many turns it takes until every member has decided. */
size_t team_turns(const Repertoire *repertoire, size_t team_size);
/* Fills `values` for the team's type and size, and gives the member whose turn it is. */
size_t team_draw(const Repertoire *repertoire, const Team *team, size_t turn, Random *random,
                 uint64_t *values);
