#include "kernels/harness/rounds.h"

#include <stdlib.h>

#include "common/model/unit_coverage.h"

/* With DEEP_FACTOR in checks/support/streams.c, `deep` makes 64 times the operations of `quick`. */
enum { DEEP_ROUNDS = 32, DEEP_ROUNDS_ON_CPU = 2 };

/* The variants that remain share the time that remains. The first gets two shares, since the card is still
 * warming up. A hunt waits for its builds, so those that failed are known, and get none. */
static int64_t share_of_hunt(const RunPlan *run_plan, const PlannedVariant *planned, int64_t left_ns) {
    int64_t own = planned == run_plan->variants ? 2 : 1, shares = own;
    for (const PlannedVariant *later = planned + 1; later < run_plan->variants + run_plan->variant_count;
         later++)
        shares += !later->skip_reason && !later->unit->cl_error.call;
    return left_ns / shares * own;
}

Rounds rounds_open(const RunPlan *run_plan, const PlannedVariant *planned, const UsageMonitor *monitor,
                   int64_t run_start_ns) {
    const WorkerRequest *request = run_plan->request;
    int64_t now = clock_monotonic_ns(), length_ns = request->duration_ns;
    if (request->profile == PROFILE_HUNT)
        length_ns = share_of_hunt(run_plan, planned, run_start_ns + request->duration_ns - now);
    return (Rounds){run_plan, planned, now + length_ns,
                    request->has_duration ? timeline_open(monitor, length_ns) : NULL};
}

bool rounds_continue(const Rounds *rounds) {
    Profile profile = rounds->run_plan->request->profile;
    if (rounds->run_plan->request->has_duration)
        return clock_monotonic_ns() < rounds->end_ns;
    unsigned count = rounds->run_plan->device->type == DEVICE_CPU ? DEEP_ROUNDS_ON_CPU : DEEP_ROUNDS;
    return profile == PROFILE_DEEP && rounds->planned->check->hunts && rounds->planned->round + 1 < count;
}

static void require_units(const UnitSet *wanted, Result *result) {
    UnitCoverage coverage = unit_coverage_of(result);
    UnitSet missed = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (!coverage.reached[wanted->numbers[i]])
            unit_set_add(&missed, wanted->numbers[i]);
    if (!missed.count)
        return;
    Text units = {0};
    unit_set_describe(&missed, &units);
    result_set(result, OUTCOME_SKIP, NULL, NULL, "no work-group is known to have run on %s", units.bytes);
    free(units.bytes);
}

/* A unit that is wrong agrees with itself. */
static void require_second_unit(Result *result) {
    UnitCoverage coverage = unit_coverage_of(result);
    if ((coverage.is_numbered ? unit_coverage_count_reached(&coverage) : coverage.unit_count) != 1)
        return;
    coverage.operations = 0;
    unit_coverage_store(&coverage, result);
    result_set(result, OUTCOME_SKIP, NULL, NULL,
               "only one compute unit ran it, so there was none to compare with");
}

void rounds_close(Rounds *rounds, Result *result) {
    const WorkerRequest *request = rounds->run_plan->request;
    timeline_close(rounds->timeline, result, request->profile == PROFILE_SOAK);
    if (result->outcome == OUTCOME_PASS && rounds->planned->check->hunts)
        require_units(&request->units, result);
    if (result->outcome == OUTCOME_PASS && rounds->planned->check->hunts)
        require_second_unit(result);
}
