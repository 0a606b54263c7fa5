/* Faults in barriers, and in work-group and sub-group functions. */
#include "tests/layer/compiler/miscompilations.h"

/* NVIDIA's driver has the functions, but not the macro that says so. */
#define WORK_GROUPS(text)                                                                                    \
    "#if defined(__opencl_c_work_group_collective_functions) || defined(__NV_CL_C_VERSION)\n" text "#endif"  \
    "\n"
#define SUB_GROUPS(text) IF_DEFINED(cl_khr_subgroups, text)

// clang-format off
const Miscompilation collective_miscompilations[] = {
    {"dropped_barrier", "barrier", .prefix = "#undef barrier\n#define barrier(flags) ((void)0)\n"},
    {"dropped_global_barrier", "CLK_GLOBAL_MEM_FENCE", .prefix =
     "static void true_barrier(cl_mem_fence_flags flags) { barrier(flags); }\n#undef barrier\n"
     "#define barrier(flags) ((flags) == CLK_GLOBAL_MEM_FENCE ? (void)0 : true_barrier(flags))\n"},
    {"dropped_work_group_barrier", "work_group_barrier", .prefix =
     "#undef work_group_barrier\n#define work_group_barrier(...) ((void)0)\n"},
    {"ignored_last_voter", "work_group_a", .prefix = WORK_GROUPS(
     WRAP(int, work_group_any, (int vote), work_group_any(get_local_id(0) + 1 < get_local_size(0) ? vote : 0))
     WRAP(int, work_group_all, (int vote), work_group_all(get_local_id(0) + 1 < get_local_size(0) ? vote : 1)))},
    {"vote_reads_low_byte", "work_group_any", .prefix =
     WORK_GROUPS(WRAP(int, work_group_any, (int vote), work_group_any(vote & 0xff)))},
    {"reduce_max_counts_zero", "work_group_reduce_max", .prefix =
     WORK_GROUPS(UNARY(float, work_group_reduce_max, float, fmax(work_group_reduce_max(a), 0.0f)))},
    {"reduce_min_signed", "work_group_reduce_min", .prefix =
     WORK_GROUPS(UNARY(uint, work_group_reduce_min, uint, work_group_reduce_min(as_int(a))))},
    {"reduce_stops_at_128", "work_group_reduce_add", .prefix =
     WORK_GROUPS(UNARY(int, work_group_reduce_add, int, work_group_reduce_add(get_local_id(0) < 128 ? a : 0)))},
    {"reduce_ignores_last_item", "work_group_reduce_add", .prefix =
     WORK_GROUPS(UNARY(int, work_group_reduce_add, int, work_group_reduce_add(get_local_id(0) + 1 < get_local_size(0) ? a : 0)))},
    {"scan_identity_zero", "work_group_scan_exclusive_min", .prefix = WORK_GROUPS(
     OVERRIDE(int, work_group_scan_exclusive_min, (int a), (a),
              int least = work_group_scan_exclusive_min(a); return get_local_linear_id() ? least : 0))},
    {"broadcast_ignores_z", "work_group_broadcast", .prefix = WORK_GROUPS(
     OVERRIDE(ulong, work_group_broadcast, (ulong a, size_t x, size_t y, size_t z), (a, x, y, z),
              return work_group_broadcast(a, x, y, 0)))},
    {"sub_group_scan_inclusive", "sub_group_scan_exclusive_add", .prefix =
     SUB_GROUPS(UNARY(int, sub_group_scan_exclusive_add, int, sub_group_scan_inclusive_add(a)))},
    {"sub_group_broadcast_32_bits", "sub_group_broadcast", .prefix = SUB_GROUPS(
     OVERRIDE(long, sub_group_broadcast, (long a, uint id), (a, id), return sub_group_broadcast((int)a, id)))},
    {"shuffle_within_quads", "sub_group_shuffle_xor", .prefix = IF_DEFINED(cl_khr_subgroup_shuffle,
     OVERRIDE(int, sub_group_shuffle_xor, (int a, uint mask), (a, mask), return sub_group_shuffle_xor(a, mask & 3)))},
    {0},
};
// clang-format on
