/*!
[config]
name: mul_hi by -1 gives all ones, from which sub_sat can subtract.

[test]
kernel_name: negated_high_half
global_size: 4 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[4] 0 0xffffffff 0xfffffffe 0xfffffffe
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The high half of a small negative product is all ones, which is the largest uint.
kernel void negated_high_half(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = sub_sat((uint)mul_hi((int)item, -1), item >> 1u);
}
