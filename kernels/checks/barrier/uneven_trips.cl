// Items make different numbers of trips. Only the first trips, which all of them make, have barriers.
kernel void uneven_trips(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    for (uint trip = 0; trip < a + (me + b) % 3; trip++) {
        slots[me] = value;
        if (trip < a) {
            barrier(CLK_LOCAL_MEM_FENCE);
            value += slots[GROUP - 1 - me];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        value = 3 * value + trip;
    }
    out[item] = value;
}
