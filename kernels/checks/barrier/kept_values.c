/* What an item keeps across a barrier. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/barrier/captured_counter.cl"
#include "kernels/checks/barrier/mixed_widths.cl"
#include "kernels/checks/barrier/private_pointer.cl"
#include "kernels/checks/barrier/stale_load.cl"

CONTROL_FLOW_CHECK(barrier, stale_load,
                   "A value that was loaded before a barrier stays as it was when its source is overwritten.",
                   {3, size - 2});

CONTROL_FLOW_CHECK(barrier, private_pointer,
                   "Pointers to an item's own variables still lead there after a barrier.", {0, 1}, {1, 0});

CONTROL_FLOW_CHECK(
    barrier, captured_counter,
    "Each item keeps its own copy of a loop's counter, and its running values, across the loop's barriers.",
    {5, 7});

CONTROL_FLOW_CHECK(barrier, mixed_widths,
                   "Flags, bytes, longs and structs keep their values across barriers.", {1, 2});
