// A reduction as a bounds-checking language writes it: each access has a way out that is never taken.
kernel void checked_reduction(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    if (me >= a)
        return;
    slots[me] = in[item];
    for (size_t reach = 1; reach < get_local_size(AXIS); reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        size_t left = 2 * reach * me;
        if (left < get_local_size(AXIS)) {
            uint right = 0;
            if (left + reach < get_local_size(AXIS)) {
                if (left + reach >= a) {
                    out[get_global_size(AXIS) + item] = reach;
                    return;
                }
                right = slots[left + reach];
            }
            slots[left] += right;
        }
    }
    if (me == 0)
        out[item] = slots[0];
}
