// goto leads back over barriers, and out of the loop that this makes, past another barrier.
kernel void jumps(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    int trip = 0;
again:
    slots[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = 3 * value + slots[GROUP - 1 - me];
    if (trip + get_group_id(AXIS) == b)
        goto done;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (++trip < a)
        goto again;
    slots[me] = ~value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value += slots[0];
done:
    out[item] = value;
}
