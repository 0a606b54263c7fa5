// A bounds check that every item passes stands before the barrier, and ids are used after it.
kernel void untaken_return(global uint *out, global const uint *in, int a, int b) {
    if (get_local_id(AXIS) >= a)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(AXIS)] = get_global_id(AXIS) + b;
}
