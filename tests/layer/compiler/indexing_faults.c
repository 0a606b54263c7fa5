/* Faults in the work-item functions. */
#include "tests/layer/compiler/miscompilations.h"

// clang-format off
const Miscompilation indexing_miscompilations[] = {
    {"signed_32_bit_size", "get_global_size", .prefix =
     WRAP(size_t, get_global_size, (uint d), (int)get_global_size(d))},
    {"signed_32_bit_id", "get_global_id", .prefix = WRAP(size_t, get_global_id, (uint d), (int)get_global_id(d))},
    {"unsigned_32_bit_id", "get_global_id", .prefix = WRAP(size_t, get_global_id, (uint d), (uint)get_global_id(d))},
    /* PoCL tells its optimiser that offsets are small, which would remove a plain cast. */
    {"signed_32_bit_offset", "get_global_offset", .prefix =
     "static int planted_int(size_t x) { volatile int low = x; return low; }\n"
     WRAP(size_t, get_global_id, (uint d), get_global_id(d) - get_global_offset(d) + planted_int(get_global_offset(d)))
     WRAP(size_t, get_global_offset, (uint d), planted_int(get_global_offset(d)))},
    {"one_wrong_far_id", "get_global_id", .prefix =
     WRAP(size_t, get_global_id, (uint d), get_global_id(d) + (get_global_id(d) == 0x40000007))},
    {"group_count_zero_when_unused", "get_num_groups", .prefix =
     WRAP(size_t, get_num_groups, (uint d), d < get_work_dim() ? get_num_groups(d) : 0)},
    {"linear_id_with_offset", "get_global_linear_id", .prefix = "#if __OPENCL_C_VERSION__ >= 200\n"
     WRAP(size_t, get_global_linear_id, (void), get_global_linear_id() + get_global_offset(0)) "#endif\n"},
    {0},
};
// clang-format on
