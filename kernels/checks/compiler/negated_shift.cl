/*!
[config]
name: A negated number that is shifted right is rounded down.

[test]
kernel_name: negated_shift
global_size: 4 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[4] 0xffffffff 0xfffffffe 0xfffffffe 0xfffffffd
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// A right shift rounds down, so a negation cannot be moved past it.
kernel void negated_shift(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = (-(int)item >> 1) - 1;
}
