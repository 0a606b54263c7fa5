/*!
[config]
name: abs_diff of two constant ints is right when it needs all 32 bits.

[test]
kernel_name: literal_abs_diff
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0x80000001
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The difference fits the unsigned result, though not an int.
kernel void literal_abs_diff(global uint *out, global const uint *in) {
    out[0] = abs_diff(1, INT_MIN);
}
