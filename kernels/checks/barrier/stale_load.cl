// Values that were loaded before a barrier are used after their source has changed: loading them again,
// to save keeping them, is wrong.
kernel void stale_load(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    size_t facing = item - me + (GROUP - 1 - me);
    slots[me] = in[item];
    out[item] = ~in[item];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint from_local = slots[GROUP - 1 - me], from_global = out[facing], from_fixed_place = slots[a];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    slots[me] = from_local;
    out[item] = from_global;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[get_global_size(AXIS) + item] = from_local + 3 * from_global + 5 * from_fixed_place + 7 * slots[b];
}
