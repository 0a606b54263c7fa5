// The high half of a small negative product is all ones, which is the largest uint.
kernel void negated_high_half(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = sub_sat((uint)mul_hi((int)item, -1), item >> 1u);
}
