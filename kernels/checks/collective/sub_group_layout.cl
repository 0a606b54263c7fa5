#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Each item answers in the place that its sub-group ids give it, so ids that clash or leave a gap show as
// places that no one wrote. The groups lie along the first dimension, `stride` places apart.
#ifdef REQUIRED
__attribute__((intel_reqd_sub_group_size(REQUIRED)))
#endif
kernel void
sub_group_layout(global uint *out, global uint *width, uint stride, uint items) {
    uint widest = get_max_sub_group_size();
    uint slot = get_group_id(0) * stride + get_sub_group_id() * widest + get_sub_group_local_id();
    slot = min(slot, items - 1);
    if (get_global_id(0) + get_global_id(1) == 0)
        *width = widest;
#if ENQUEUED
    out[slot] = get_enqueued_num_sub_groups();
#else
    out[slot] = get_num_sub_groups();
    out[items + slot] = get_sub_group_size();
    out[2 * items + slot] = get_sub_group_id();
    out[3 * items + slot] = widest;
#endif
}
