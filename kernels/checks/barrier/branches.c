/* Barriers in and around branches and calls. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/barrier/both_arms.cl"
#include "kernels/checks/barrier/bounds_guard.cl"
#include "kernels/checks/barrier/helper_calls.cl"
#include "kernels/checks/barrier/joined_tail.cl"
#include "kernels/checks/barrier/repeated_test.cl"
#include "kernels/checks/barrier/skipped_loop.cl"
#include "kernels/checks/barrier/switch_between.cl"
#include "kernels/checks/barrier/switch_cases.cl"

CONTROL_FLOW_CHECK(barrier, bounds_guard,
                   "A barrier works inside a bounds check that each group passes or fails as a whole.",
                   {3 * size, 3 * size}, {2 * size, size + 10});

CONTROL_FLOW_CHECK(barrier, joined_tail,
                   "After a conditional barrier, each item takes its own path to code that they all share.",
                   {1, 1}, {0, 0});

CONTROL_FLOW_CHECK(barrier, both_arms, "Barriers work in both arms of a branch on which groups differ.",
                   {1, 1}, {2, 0});

CONTROL_FLOW_CHECK(barrier, skipped_loop, "Between two barriers, some items skip a loop that the others run.",
                   {1, 9}, {1, 0}, {0, 0});

CONTROL_FLOW_CHECK(barrier, repeated_test,
                   "One item works for its group before and after a barrier, and no other joins in.",
                   {0, size / 2 - 1}, {size - 1, 7});

CONTROL_FLOW_CHECK(barrier, switch_cases, "Barriers work in the cases of a switch on which groups differ.",
                   {0, 0}, {3, size - 5});

CONTROL_FLOW_CHECK(barrier, switch_between,
                   "Items take different cases of a switch between the barriers of a loop.", {3, 4});

CONTROL_FLOW_CHECK(barrier, helper_calls,
                   "Barriers work inside functions that the kernel calls, directly or not.", {3, 40}, {0, 0});
