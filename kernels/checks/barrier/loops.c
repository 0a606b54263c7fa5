/* Barriers in and around loops. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/barrier/between_loops.cl"
#include "kernels/checks/barrier/conditional_in_loops.cl"
#include "kernels/checks/barrier/guarded_sum.cl"
#include "kernels/checks/barrier/jumps.cl"
#include "kernels/checks/barrier/loop_exits.cl"
#include "kernels/checks/barrier/nested_loops.cl"
#include "kernels/checks/barrier/shared_condition.cl"
#include "kernels/checks/barrier/uneven_trips.cl"

CONTROL_FLOW_CHECK(barrier, conditional_in_loops,
                   "Code around conditional barriers in nested loops runs once on each trip.", {1, 2}, {2, 1},
                   {0, 1}, {0, 0});

CONTROL_FLOW_CHECK(
    barrier, uneven_trips,
    "Items make different numbers of trips through a loop that has barriers only on the trips that all make.",
    {2, 0}, {1, 2});

CONTROL_FLOW_CHECK(barrier, guarded_sum,
                   "Items within bounds add up tiles, while those outside only pass the barriers.",
                   {3 * size - 16, size}, {3 * size, size - 9});

CONTROL_FLOW_CHECK(barrier, loop_exits, "break and continue work in a do-while loop with barriers.", {3, 1},
                   {0, 5});

CONTROL_FLOW_CHECK(barrier, shared_condition,
                   "A loop with barriers ends when a value in local memory says so.", {6, 3});

CONTROL_FLOW_CHECK(barrier, nested_loops,
                   "Barriers work at both depths of nested loops whose lengths vary, down to no trip at all.",
                   {2, 0}, {3, 2}, {0, 0});

CONTROL_FLOW_CHECK(barrier, between_loops,
                   "A barrier stands between two loops whose lengths differ from item to item.", {5, 9});

CONTROL_FLOW_CHECK(barrier, jumps, "goto works backwards and forwards over barriers.", {3, 1}, {2, 9});
