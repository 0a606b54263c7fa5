// The negation of the least short does not fit one, and comes back as itself.
kernel void narrow_negation(global uint *out, global const short *in) {
    size_t item = get_global_id(0);
    if ((short)(-in[item]) > (short)1)
        out[item] = 1;
}
