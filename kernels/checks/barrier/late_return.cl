// Past the last barrier items may leave one by one, here from inside a loop that all of them enter.
kernel void late_return(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    slots[me] = in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me % 5 == b)
        return;
    for (int trip = 0; trip < a; trip++) {
        uint seen = slots[(me + trip) % GROUP];
        if (seen % 4 == 0)
            return;
        out[item] += seen;
    }
    out[get_global_size(AXIS) + item] = me;
}
