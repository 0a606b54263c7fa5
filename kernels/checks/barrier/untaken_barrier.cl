/*!
[config]
name: Every item goes on after a barrier that its group passes by, on a value from local memory.

[test]
kernel_name: untaken_barrier
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 1 1
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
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
