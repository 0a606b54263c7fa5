/*!
[config]
name: A case with a barrier falls into one with a loop.

[test]
kernel_name: falling_into_loop
global_size: 3 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[3] 10 21 32
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// Each group is one item, so it takes a case as a whole.
kernel void falling_into_loop(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = 0;
    switch (item) {
    case 0:
        break;
    case 1:
        out[item] = 10;
        barrier(CLK_LOCAL_MEM_FENCE);
    // fall through
    default:
        for (uint trip = 0; trip < in[item]; trip++)
            out[item] += trip ? 21 : 1;
    }
    out[item] += 10;
}
