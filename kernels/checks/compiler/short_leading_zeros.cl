// The minimum is 0 or negative, so the count is 16 or 0.
kernel void short_leading_zeros(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = clz(min((short)(1u - item), (short)0));
}
