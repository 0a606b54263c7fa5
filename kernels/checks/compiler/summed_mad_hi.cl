/*!
[config]
name: A sum of mad_hi over an unrolled loop has the term of every trip.

[test]
kernel_name: summed_mad_hi
global_size: 2 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[2] 5 5
arg_in: 1 buffer uint[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
!*/
// The high half of the product is 0, so every trip adds 1.
kernel void summed_mad_hi(global uint *out, global const uint *in) {
    uint item = get_global_id(0), sum = 0;
    for (long trip = 0; trip < 5; trip++)
        if (add_sat((int)item, 1))
            sum += mad_hi(0x4535c560u, item, 1u);
    out[item] = sum;
}
