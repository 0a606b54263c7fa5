/* Faults in vector loads and stores, and in asynchronous copies. */
#include "tests/layer/compiler/miscompilations.h"

// clang-format off
const Miscompilation memory_miscompilations[] = {
    {"vload3_skips_an_element", "vload", .prefix = OVERRIDE(float3, vload3, (size_t at, const global float *p), (at, p),
     return vload3(at, p + (at == 1)))},
    {"vload4_swaps_ints", "vload", .prefix =
     OVERRIDE(int4, vload4, (size_t at, const global int *p), (at, p), return vload4(at, p).s0132)},
    {"vstore3_stores_4", "vstore", .prefix = OVERRIDE(void, vstore3, (uchar3 a, size_t at, global uchar *p), (a, at, p),
     vstore4(a.s0122, 0, p + 3 * at))},
    {"vload4_aligns_down", "vload", .prefix = OVERRIDE(float4, vload4, (size_t at, const local float *p), (at, p),
     return vload4(at, p - (size_t)p / 4 % 4))},
    {"async_copy_whole_rounds", "async_work_group_copy", .prefix = OVERRIDE(event_t, async_work_group_copy,
     (local uchar *to, const global uchar *from, size_t count, event_t event), (to, from, count, event),
     return async_work_group_copy(to, from, count - count % get_local_size(0), event))},
    {"async_copy_stops_at_256", "async_work_group_copy", .prefix = OVERRIDE(event_t, async_work_group_copy,
     (local uchar *to, const global uchar *from, size_t count, event_t event), (to, from, count, event),
     return async_work_group_copy(to, from, min(count, (size_t)256), event))},
    {"async_scatter_ignores_stride", "async_work_group_strided_copy", .prefix =
     OVERRIDE(event_t, async_work_group_strided_copy,
     (global uint4 *to, const local uint4 *from, size_t count, size_t stride, event_t event),
     (to, from, count, stride, event), return async_work_group_copy(to, from, count, event))},
    {0},
};
// clang-format on
