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
    {"dimension_taken_for_zero", "position[d] = COORDINATE(d);", .replacement = "position[d] = COORDINATE(0);"},
    {"border_is_edge", "CLK_ADDRESS_CLAMP |", .replacement = "CLK_ADDRESS_CLAMP_TO_EDGE |"},
    {"image_coordinate_12_bits", "(int, x[item],", .replacement = "(int, x[item] & 0xfff,"},
    {"image_write_scaled_by_254", "colours[item]);", .replacement = "colours[item] * (T)254 / (T)255);"},
    {"image_write_overtakes_read", "COLOUR old =", .replacement = "WRITE(image, PLACE, colours[item]); COLOUR old ="},
    {"image_height_is_width", "get_image_height(", .replacement = "get_image_width("},
    {"svm_address_aligned_down", "(uintptr_t)addresses[item]", .replacement = "(uintptr_t)(addresses[item] & ~7ul)"},
    {"static_functions_merged", "return value * 3;", .replacement = "return value + 1;"},
    {"printf_keeps_both_percents", "%%", .replacement = "%%%%"},
    {"vector_frexp_flushes", "(frexp(A, &whole), whole)", .replacement =
     "(frexp(select((VECTOR(T))0, A, isnormal(A)), &whole), whole)"},
    {"xor_is_or", " ^ ", .replacement = " | "},
    {"syntax_error", "", .prefix = "#error <b>\"planted\"</b> \xff\n"},
    /* Clang escapes a wrong byte in a message, but not in a file's name. */
    {"hostile_log", "", .prefix = "#line 1 \"<img src=x>'\\377\"\n#error */ <b>\"planted\"</b>\n"},
    {0},
};
// clang-format on
