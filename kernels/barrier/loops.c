/* Barriers in and around loops. */
#include "kernels/barrier/shape.h"

#include "kernels/barrier/dialect.h"

#include "kernels/barrier/between_loops.cl"
#include "kernels/barrier/conditional_in_loops.cl"
#include "kernels/barrier/guarded_sum.cl"
#include "kernels/barrier/jumps.cl"
#include "kernels/barrier/loop_exits.cl"
#include "kernels/barrier/nested_loops.cl"
#include "kernels/barrier/shared_condition.cl"
#include "kernels/barrier/uneven_trips.cl"

SHAPE_CHECK(barrier, conditional_in_loops,
            "Code around conditional barriers in nested loops runs once on each trip.", {1, 2}, {2, 1},
            {0, 1}, {0, 0});

SHAPE_CHECK(
    barrier, uneven_trips,
    "Items make different numbers of trips through a loop that has barriers only on the trips that all make.",
    {2, 0}, {1, 2});

SHAPE_CHECK(barrier, guarded_sum,
            "Items within bounds add up tiles, while those outside only pass the barriers.",
            {3 * size - 16, size}, {3 * size, size - 9});

SHAPE_CHECK(barrier, loop_exits, "break and continue work in a do-while loop with barriers.", {3, 1}, {0, 5});

SHAPE_CHECK(barrier, shared_condition, "A loop with barriers ends when a value in local memory says so.",
            {6, 3});

SHAPE_CHECK(barrier, nested_loops,
            "Barriers work at both depths of nested loops whose lengths vary, down to no trip at all.",
            {2, 0}, {3, 2}, {0, 0});

SHAPE_CHECK(barrier, between_loops,
            "A barrier stands between two loops whose lengths differ from item to item.", {5, 9});

SHAPE_CHECK(barrier, jumps, "goto works backwards and forwards over barriers.", {3, 1}, {2, 9});
