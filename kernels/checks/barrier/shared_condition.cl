// The group goes round again until a word in local memory, which one item wrote, tells it to stop.
kernel void shared_condition(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    bool again = true;
    for (int trip = 0; again && trip < a; trip++) {
        if (me == GROUP - 1 - trip)
            slots[0] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint verdict = slots[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        again = verdict % b != 0;
        value = 3 * value + verdict / 8;
    }
    out[item] = value;
}
