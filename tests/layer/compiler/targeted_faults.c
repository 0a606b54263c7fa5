/* Faults that rewrite the text of gpuvet's own kernels, where no built-in is there to replace. */
#include "tests/layer/compiler/miscompilations.h"

// clang-format off
const Miscompilation targeted_miscompilations[] = {
    {"lost_carry", "#define PRODUCT(x, y) ((x) * (y))", .replacement =
     "#define PRODUCT(x, y) ((ulong)(x) * (ulong)(y) - ((ulong)mul_hi((uint)(x), (uint)(y)) << 32))"},
    {"lost_carry", "#define SUM(x, y) ((x) + (y))", .replacement =
     "#define SUM(x, y) upsample((uint)(((ulong)(x) >> 32) + ((ulong)(y) >> 32)), (uint)(x) + (uint)(y))"},
    {"ignored_last_voter", "atomic_or(ballots[item]", .replacement =
     "if (get_local_id(0) + 1 < get_local_size(0)) atomic_or(ballots[item]"},
    {"narrow_printf", "%lu\\n\", item, a[item], b[item], product", .replacement =
     "%u\\n\", item, a[item], b[item], (uint)product"},
    {"rare_float_wrong", "as_uint(NARROW(x))",
     .replacement = "(input % 251 == 7 && input != start ? 0x7e5a5a5au : as_uint(NARROW(x)))"},
    {"blind_tally", "if (actual != expected)", .replacement = "if (0)"},
    {"index_through_float", "out[index - first] = index;", .replacement = "out[index - first] = (float)index;"},
    {"float_truncated", "out[index - first] = index;", .replacement =
     "out[index - first] = convert_float_rtz(index);"},
    {"ignored_early_return", "if (index >= end)", .replacement = "if (index > end)"},
    {"ignored_bounds", "if (first + j < ELEMENTS)", .replacement = "if (first + j <= ELEMENTS)"},
    {"xor_is_or", " ^ ", .replacement = " | "},
    {"syntax_error", "", .prefix = "#error <b>\"planted\"</b> \xff\n"},
    /* Clang escapes a wrong byte in a message, but not in a file's name. */
    {"hostile_log", "", .prefix = "#line 1 \"<img src=x>'\\377\"\n#error */ <b>\"planted\"</b>\n"},
    {0},
};
// clang-format on
