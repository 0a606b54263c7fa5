// The whole condition can be worked out while compiling.
kernel void saturated_literal(global uint *out, global const uint *in) {
    if (max(convert_short_sat(1.0f), (short)0))
        out[0] = 1;
}
