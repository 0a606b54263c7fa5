/* Barriers in the smallest kernels and groups that compilers are known to get wrong. */
#include "kernels/checks/support/fixed_answer.h"

FIXED_ANSWER_CHECK(
    barrier, untaken_barrier,
    "Every item goes on after a barrier that its group passes by, on a value from local memory.", 2, 1, 1);

FIXED_ANSWER_CHECK(barrier, first_trip_only,
                   "A loop that has a barrier on its first trip only carries a value into the second.", 1, 0);

FIXED_ANSWER_CHECK(
    barrier, stale_private_load,
    "An element that was loaded from a private array keeps its value across a barrier, though the "
    "array changes.",
    1, 1);

FIXED_ANSWER_CHECK(barrier, falling_into_loop, "A case with a barrier falls into one with a loop.", 1, 10, 21,
                   32);
