// Each arm of a branch that the group takes as one has its own barriers, and a different number of them.
kernel void both_arms(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    if (get_group_id(AXIS) < a) {
        slots[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value += slots[GROUP - 1 - me];
    } else {
        slots[GROUP - 1 - me] = ~value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value ^= slots[me];
        if (b) {
            barrier(CLK_LOCAL_MEM_FENCE);
            slots[me] = 5 * value;
            barrier(CLK_LOCAL_MEM_FENCE);
            value -= slots[(me + 1) % GROUP];
        }
    }
    out[item] += value;
}
