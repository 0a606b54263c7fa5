// The difference fits the unsigned result, though not an int.
kernel void literal_abs_diff(global uint *out, global const uint *in) {
    out[0] = abs_diff(1, INT_MIN);
}
