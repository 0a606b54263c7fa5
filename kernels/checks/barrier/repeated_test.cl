// The same test on both sides of a barrier tempts a compiler to copy the barrier into each arm.
kernel void repeated_test(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    bool leads = me == a;
    slots[me] = in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leads)
        for (int other = 0; other < b; other++)
            slots[other] += slots[GROUP - 1 - other];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leads)
        out[get_global_size(AXIS) + item] += 1;
    out[item] = slots[me];
}
