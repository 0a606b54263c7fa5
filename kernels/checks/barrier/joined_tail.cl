// Three paths that items choose after a conditional barrier, and the path around it, meet in one tail.
kernel void joined_tail(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    slots[me] = item;
    if (a) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me > 0) {
            slots[me] = 3 * me;
            if ((int)get_group_id(AXIS) >= b) {
                out[get_global_size(AXIS) + item] = 1;
                slots[me] += 1000;
            }
        }
    }
    out[item] = slots[me];
}
