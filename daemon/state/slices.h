/* How far the slices beside another process, or the runs between two holds, have got through the checks of
 * quick. Pure functions. */
#pragma once

#include "common/model/run.h"

/* A zeroed one wants no slice. */
typedef struct {
    bool are_wanted; /* a quick run was put off, and nothing has made up for it */
    int64_t since;   /* the end of the first slice, or 0 */
    int64_t paused_runs;
    TextList done;
    RunCounts counts;
} Slices;

/* True if that slice was the last. */
bool slices_take(Slices *slices, const Run *slice);
/* After two quick runs that holds have cut short, the next goes on where they ended. */
bool slices_want_resuming(const Slices *slices);
/* Those of `checks` that are yet to run; at least one. The caller clears the list. */
TextList slices_remaining(const Slices *slices, const TextList *checks);
/* Forgets what the slices so far have done. */
void slices_reset(Slices *slices, bool are_wanted);

json_t *slices_to_json(const Slices *slices);
Slices slices_from_json(const json_t *json);
