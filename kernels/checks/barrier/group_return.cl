// Whole groups leave before the first barrier, or straight after it.
kernel void group_return(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    if (get_group_id(AXIS) == a)
        return;
    slots[me] = in[item];
    out[get_global_size(AXIS) + item] += 1;
    if (get_group_id(AXIS) == b) {
        barrier(CLK_LOCAL_MEM_FENCE);
        return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = slots[GROUP - 1 - me];
}
