/*!
[config]
name: An element that was loaded from a private array keeps its value across a barrier, though the array \
    changes.

[test]
kernel_name: stale_private_load
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// Loading the element again after the barrier, to save keeping it, would get the new value.
kernel void stale_private_load(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint words[5] = {1};
    short loaded = words[item % 5];
    barrier(CLK_LOCAL_MEM_FENCE);
    words[item % 5] = 0x1234;
    out[0] = words[1] ^ (uint)loaded;
}
