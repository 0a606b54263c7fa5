// Straight after a barrier some items skip a loop of their own length, and rejoin before the next barrier.
kernel void skipped_loop(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint sum = 0, trips = in[item] % 4;
    slots[me] = in[item];
    if (a) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= b)
            for (uint trip = 0; trip < trips; trip++)
                sum = 3 * sum + slots[(me + trip) % GROUP];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = sum;
}
