/*!
[config]
name: A loop that has a barrier on its first trip only carries a value into the second.

[test]
kernel_name: first_trip_only
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The second test of the loop never fails, but keeps the compiler from counting the trips.
kernel void first_trip_only(global uint *out, global const uint *in) {
    uint toggle = 1;
    for (uint trip = 0, left = in[7]; left-- && trip < 2; trip++) {
        if (trip < 1)
            barrier(CLK_LOCAL_MEM_FENCE);
        out[0] = toggle;
        toggle ^= 1;
    }
}
