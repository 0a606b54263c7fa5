/*!
[config]
name: clz of a short that is never positive counts in 16 bits.

[test]
kernel_name: short_leading_zeros
global_size: 4 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[4] 16 16 0 0
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The minimum is 0 or negative, so the count is 16 or 0.
kernel void short_leading_zeros(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = clz(min((short)(1u - item), (short)0));
}
