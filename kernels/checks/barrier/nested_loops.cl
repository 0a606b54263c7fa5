// Barriers at two depths. The inner loop's length comes from the outer's counter and the group, and may be 0.
kernel void nested_loops(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    for (int outer = 0; outer < a; outer++) {
        for (int inner = b; inner < outer + (int)get_group_id(AXIS); inner++) {
            slots[me] = value;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (me > inner)
                value += slots[me - inner - 1];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        out[get_global_size(AXIS) + item] += value;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[item] = value;
}
