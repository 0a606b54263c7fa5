// No item returns while b >= a, but the compiler sees a way out from inside a branch that only some take.
kernel void nested_return(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    slots[me] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < a) {
        if (me >= b)
            return;
        if (in[item] != 0)
            slots[me] = in[item] / 2;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = slots[me];
}
