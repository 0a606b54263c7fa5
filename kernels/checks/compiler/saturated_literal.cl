/*!
[config]
name: A literal float keeps its value when it is saturated to a short.

[test]
kernel_name: saturated_literal
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The whole condition can be worked out while compiling.
kernel void saturated_literal(global uint *out, global const uint *in) {
    if (max(convert_short_sat(1.0f), (short)0))
        out[0] = 1;
}
