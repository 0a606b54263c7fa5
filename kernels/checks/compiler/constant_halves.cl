/*!
[config]
name: A vector that is put together from two constant expressions gets both.

[test]
kernel_name: constant_halves
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer long4[1] 0 0 1 1
!*/
// Both halves are constants, though only an optimiser knows that of the first.
kernel void constant_halves(global long4 *out) {
    out[0] = (long4)(convert_long2((uint2)(0u)) % (long2)(25L), convert_long2((uint2)(1u)));
}
