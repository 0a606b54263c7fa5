/*!
[config]
name: A negated short is cut back to 16 bits before it is compared, so -32768 stays negative.

[test]
kernel_name: narrow_negation
global_size: 8 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer short[8] -32768 -32767 -2 -1 0 1 2 32767
arg_out: 0 buffer uint[8] 0 1 1 0 0 0 0 0
!*/
// The negation of the least short does not fit one, and comes back as itself.
kernel void narrow_negation(global uint *out, global const short *in) {
    size_t item = get_global_id(0);
    if ((short)(-in[item]) > (short)1)
        out[item] = 1;
}
