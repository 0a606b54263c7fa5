// The high half of the product is 0, so every trip adds 1.
kernel void summed_mad_hi(global uint *out, global const uint *in) {
    uint item = get_global_id(0), sum = 0;
    for (long trip = 0; trip < 5; trip++)
        if (add_sat((int)item, 1))
            sum += mad_hi(0x4535c560u, item, 1u);
    out[item] = sum;
}
