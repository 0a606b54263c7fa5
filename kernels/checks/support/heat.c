#include "kernels/checks/support/heat.h"

#include "kernels/checks/support/launch_length.h"

enum { GROUPS_PER_UNIT = 2, MOST_STEPS = 1 << 20, STEADY_LAUNCHES = 8, BURSTS = 6, ONE_ROUND_IN = 4 };
#define LAUNCH_NS (10 * NS_PER_MS)
#define LONGEST_IDLE_NS (20 * NS_PER_MS)

void heat_define(Variant *variant, const Plan *plan) {
    if (plan->profile == PROFILE_HUNT)
        variant_define(variant, "HEATS_WITH_MATRICES %d", plan->device->limits.compute_capability >= 80);
}

static void add_launches(Case *test, CaseContext *context, uint32_t steps, unsigned count) {
    uint64_t local = context_group_size(context, 256),
             groups = GROUPS_PER_UNIT * MIN(context->device->limits.compute_units, 1024);
    Buffer *sink = case_scratch(test, "results of heating", TYPE_FLOAT, groups * local);
    Buffer *steps_done = launch_length_counter(test, count * groups, steps);
    for (unsigned i = 0; i < count; i++)
        case_launch(test, "heat", range_1d(groups * local, local), ARG_BUFFER(sink), ARG_BUFFER(steps_done),
                    ARG_UINT(steps), ARG_UINT(context_random(context)));
}

static void add_one_launch(Case *test, CaseContext *context, uint32_t steps) {
    add_launches(test, context, steps, 1);
}

static int64_t random_idle_ns(CaseContext *context) {
    return (int64_t)context_between(context, NS_PER_MS / 10, LONGEST_IDLE_NS);
}

bool heat_add(Case *test, CaseContext *context, int64_t *idle_ns) {
    *idle_ns = 0;
    if (context->profile != PROFILE_HUNT)
        return true;
    uint32_t steps = launch_length_fit(test, context, add_one_launch, MOST_STEPS, LAUNCH_NS);
    if (!steps)
        return false;
    bool in_bursts = context_between(context, 1, ONE_ROUND_IN) == 1;
    size_t first = test->step_count;
    add_launches(test, context, steps, in_bursts ? BURSTS : STEADY_LAUNCHES);
    for (size_t i = first; in_bursts && i < test->step_count; i++)
        test->steps[i]->idle_ns = random_idle_ns(context);
    *idle_ns = in_bursts ? random_idle_ns(context) : 0;
    return true;
}
