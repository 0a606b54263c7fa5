/* Barriers in kernels that have more than one way out. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/barrier/checked_reduction.cl"
#include "kernels/checks/barrier/group_return.cl"
#include "kernels/checks/barrier/late_return.cl"
#include "kernels/checks/barrier/nested_return.cl"
#include "kernels/checks/barrier/untaken_return.cl"

CONTROL_FLOW_CHECK(
    barrier, untaken_return,
    "Items keep their ids across a barrier that follows a bounds check which all of them pass.", {size, 1});

CONTROL_FLOW_CHECK(
    barrier, nested_return,
    "Ahead of a barrier, a branch that holds a return which no item takes is run by just the items "
    "that enter it.",
    {5, 5}, {size / 2 + 4, size});

CONTROL_FLOW_CHECK(barrier, group_return,
                   "Whole groups return before or just after a barrier, while the others go on.", {0, 1},
                   {2, 0});

CONTROL_FLOW_CHECK(barrier, late_return,
                   "After the last barrier, items return at different times from inside a loop.", {4, 0},
                   {3, 2});

CONTROL_FLOW_CHECK(barrier, checked_reduction,
                   "A tree reduction is right when its accesses have bounds checks that never fail.",
                   {size, 0});
