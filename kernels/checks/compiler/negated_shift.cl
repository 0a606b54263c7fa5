// A right shift rounds down, so a negation cannot be moved past it.
kernel void negated_shift(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = (-(int)item >> 1) - 1;
}
