/* Control flow that depends on an item's ids, with no barrier. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/compiler/divergent_loop.cl"
#include "kernels/checks/compiler/id_bounds.cl"
#include "kernels/checks/compiler/reversed_guard.cl"

CONTROL_FLOW_CHECK(
    compiler, divergent_loop,
    "Loops of one length for all items are right when only some enter them, or some return from them.",
    {4, 9}, {0, 0});

CONTROL_FLOW_CHECK(compiler, id_bounds,
                   "Items fill an array in loops whose guard and bounds are sums of their ids.",
                   {2 * size, 5}, {size / 2 + 4, 0});

CONTROL_FLOW_CHECK(compiler, reversed_guard,
                   "A guard that subtracts the local id from a bound lets just the right items through.",
                   {3, size}, {size - 2, size + 1});
