// Items take different cases between barriers. The cases cover all values, so the optimiser marks the
// default as unreachable, which then looks like one more way out of the kernel.
kernel void switch_between(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    for (int trip = 0; trip < a; trip++) {
        slots[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        switch (value >> b & 3) {
        case 0:
            value += slots[GROUP - 1 - me];
            break;
        case 1:
            value = 5 * value + 1;
            break;
        case 2:
            out[get_global_size(AXIS) + item] += value++;
            break;
        case 3:
            value ^= slots[trip] >> 1;
            break;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[item] = value;
}
