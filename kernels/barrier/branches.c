/* Barriers in and around branches and calls. */
#include "kernels/barrier/shape.h"

#include "kernels/barrier/dialect.h"

#include "kernels/barrier/both_arms.cl"
#include "kernels/barrier/bounds_guard.cl"
#include "kernels/barrier/helper_calls.cl"
#include "kernels/barrier/joined_tail.cl"
#include "kernels/barrier/repeated_test.cl"
#include "kernels/barrier/skipped_loop.cl"
#include "kernels/barrier/switch_between.cl"
#include "kernels/barrier/switch_cases.cl"

SHAPE_CHECK(barrier, bounds_guard,
            "A barrier works inside a bounds check that each group passes or fails as a whole.",
            {3 * size, 3 * size}, {2 * size, size + 10});

SHAPE_CHECK(barrier, joined_tail,
            "After a conditional barrier, each item takes its own path to code that they all share.", {1, 1},
            {0, 0});

SHAPE_CHECK(barrier, both_arms, "Barriers work in both arms of a branch on which groups differ.", {1, 1},
            {2, 0});

SHAPE_CHECK(barrier, skipped_loop, "Between two barriers, some items skip a loop that the others run.",
            {1, 9}, {1, 0}, {0, 0});

SHAPE_CHECK(barrier, repeated_test,
            "One item works for its group before and after a barrier, and no other joins in.",
            {0, size / 2 - 1}, {size - 1, 7});

SHAPE_CHECK(barrier, switch_cases, "Barriers work in the cases of a switch on which groups differ.", {0, 0},
            {3, size - 5});

SHAPE_CHECK(barrier, switch_between, "Items take different cases of a switch between the barriers of a loop.",
            {3, 4});

SHAPE_CHECK(barrier, helper_calls, "Barriers work inside functions that the kernel calls, directly or not.",
            {3, 40}, {0, 0});
