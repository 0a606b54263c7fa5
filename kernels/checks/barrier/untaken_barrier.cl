// All items read the same word, so none reaches the second barrier.
kernel void untaken_barrier(global uint *out, global const uint *in) {
    local uint slots[8];
    uint me = get_local_id(0), item = get_global_id(0);
    slots[me] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (slots[0] != 1)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = 1;
}
