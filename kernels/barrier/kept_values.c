/* What an item keeps across a barrier. */
#include "kernels/barrier/shape.h"

#include "kernels/barrier/dialect.h"

#include "kernels/barrier/captured_counter.cl"
#include "kernels/barrier/mixed_widths.cl"
#include "kernels/barrier/private_pointer.cl"
#include "kernels/barrier/stale_load.cl"

SHAPE_CHECK(barrier, stale_load,
            "A value that was loaded before a barrier stays as it was when its source is overwritten.",
            {3, size - 2});

SHAPE_CHECK(barrier, private_pointer, "Pointers to an item's own variables still lead there after a barrier.",
            {0, 1}, {1, 0});

SHAPE_CHECK(
    barrier, captured_counter,
    "Each item keeps its own copy of a loop's counter, and its running values, across the loop's barriers.",
    {5, 7});

SHAPE_CHECK(barrier, mixed_widths, "Flags, bytes, longs and structs keep their values across barriers.",
            {1, 2});
