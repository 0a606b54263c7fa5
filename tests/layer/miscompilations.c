#include "tests/layer/miscompilations.h"

#include <stddef.h>

/* Gives a built-in another meaning. A driver's own headers may have made it a macro. */
#define REDEFINE(function, parameters, body)                                                                 \
    "#undef " #function "\n#define " #function #parameters " " #body "\n"
/* The same, for a meaning that needs the true built-in, which a function keeps within reach. */
#define WRAP(type, function, parameters, body)                                                               \
#type " planted_" #function #parameters " { return " #body "; }\n#undef " #function                      \
          "\n#define " #function " planted_" #function "\n"
#define WITH_COLLECTIVES(text) "#ifdef __opencl_c_work_group_collective_functions\n" text "#endif\n"

// clang-format off
const Miscompilation miscompilations[] = {
    {"lost_carry", "#define PRODUCT(x, y) ((x) * (y))",
     "#define PRODUCT(x, y) ((ulong)(x) * (ulong)(y) - ((ulong)mul_hi((uint)(x), (uint)(y)) << 32))"},
    {"lost_carry", "#define SUM(x, y) ((x) + (y))",
     "#define SUM(x, y) upsample((uint)(((ulong)(x) >> 32) + ((ulong)(y) >> 32)), (uint)(x) + (uint)(y))"},
    {"ignored_last_voter", NULL, WITH_COLLECTIVES(
         WRAP(int, work_group_any, (int vote), work_group_any(get_local_id(0) + 1 < get_local_size(0) ? vote : 0))
         WRAP(int, work_group_all, (int vote), work_group_all(get_local_id(0) + 1 < get_local_size(0) ? vote : 1)))},
    {"ignored_last_voter", "atomic_or(ballots[item]",
     "if (get_local_id(0) + 1 < get_local_size(0)) atomic_or(ballots[item]"},
    {"dropped_barrier", NULL, REDEFINE(barrier, (flags), ((void)0))},
    {"narrow_printf", "%lu\\n\", item, a[item], b[item], product", "%u\\n\", item, a[item], b[item], (uint)product"},
    {"signed_32_bit_size", NULL, WRAP(size_t, get_global_size, (uint d), (int)get_global_size(d))},
    {"signed_32_bit_id", NULL, WRAP(size_t, get_global_id, (uint d), (int)get_global_id(d))},
    {"unsigned_32_bit_id", NULL, WRAP(size_t, get_global_id, (uint d), (uint)get_global_id(d))},
    {"one_wrong_far_id", NULL, WRAP(size_t, get_global_id, (uint d), get_global_id(d) + (get_global_id(d) == 0x40000007))},
    {"blind_tally", "if (actual != expected)", "if (0)"},
    {"index_through_float", "out[index - first] = index;", "out[index - first] = (float)index;"},
    {"float_truncated", "out[index - first] = index;", "out[index - first] = convert_float_rtz(index);"},
    {"ignored_early_return", "if (index >= end)", "if (index > end)"},
    {"syntax_error", NULL, "#error <b>\"planted\"</b> \xff\n"},
    {NULL, NULL, NULL},
};
// clang-format on
