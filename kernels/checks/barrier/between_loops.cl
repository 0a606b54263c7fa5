// Each item has a loop of its own length on either side of a barrier, and the second goes on with the
// first one's counter.
kernel void between_loops(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item], counter = 0;
    for (; counter < me % a; counter++)
        value = 5 * value + counter;
    slots[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; counter < in[item] % b; counter++)
        value ^= slots[GROUP - 1 - counter];
    out[item] = value;
    out[get_global_size(AXIS) + item] = counter;
}
