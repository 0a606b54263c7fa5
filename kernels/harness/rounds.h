/* Decides how many cases a variant runs, each with fresh inputs. Most run one; `soak` and `hunt` go on for
 * their duration, and `deep` repeats the checks that search for rare faults. */
#pragma once

#include "kernels/harness/run_plan.h"
#include "kernels/harness/timeline.h"

typedef struct {
    const RunPlan *run_plan;
    const PlannedVariant *planned;
    int64_t end_ns;
    Timeline *timeline; /* or NULL */
} Rounds;

/* Call it before the variant's first round. `run_start_ns` is when this worker's first variant began. */
Rounds rounds_open(const RunPlan *run_plan, const PlannedVariant *planned, const UsageMonitor *monitor,
                   int64_t run_start_ns);
/* After a round that passed. */
bool rounds_continue(const Rounds *rounds);
/* Adds the card's sensors to the result, and makes it a skip if it missed a unit that the hunt is after. */
void rounds_close(Rounds *rounds, Result *result);
