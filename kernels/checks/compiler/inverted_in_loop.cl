/*!
[config]
name: An exclusive or with a converted constant inverts a value on every trip.

[test]
kernel_name: inverted_in_loop
global_size: 4 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[4] 0x7fffffff 0x80000000 0x7fffffff 0x80000000
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The mask is all ones, though only a late stage of a compiler may know that.
kernel void inverted_in_loop(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    int value = INT_MAX;
    for (uint left = in [6 + item]; left--;) {
        out[item] = value ^ convert_int_sat(-1.0f);
        value ^= convert_int_sat(-1.0f);
    }
}
