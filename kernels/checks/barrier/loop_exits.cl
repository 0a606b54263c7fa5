// A loop with barriers has two ways back to its head and two ways out.
kernel void loop_exits(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    int trip = 0;
    do {
        slots[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value += slots[(me + 37) % GROUP];
        if (trip == b + get_group_id(AXIS))
            break;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (trip % 2)
            continue;
        out[get_global_size(AXIS) + item] += value;
        barrier(CLK_GLOBAL_MEM_FENCE);
    } while (++trip < a);
    out[item] = value + trip;
}
