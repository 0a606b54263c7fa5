// The group takes one case as a whole. Some cases have barriers, and one falls into the next.
kernel void switch_cases(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    slots[me] = value;
    switch (get_group_id(AXIS) + a) {
    case 0:
        barrier(CLK_LOCAL_MEM_FENCE);
        value += slots[GROUP - 1 - me];
    // fall through
    case 1:
        barrier(CLK_LOCAL_MEM_FENCE);
        value ^= slots[(me + 33) % GROUP];
        break;
    case 2:
        value *= 7;
        break;
    case 4:
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_size(AXIS) + item] = slots[b];
        return;
    default:
        barrier(CLK_LOCAL_MEM_FENCE);
        value -= slots[0];
    }
    out[item] = value;
}
