// The mask is all ones, though only a late stage of a compiler may know that.
kernel void inverted_in_loop(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    int value = INT_MAX;
    for (uint left = in [6 + item]; left--;) {
        out[item] = value ^ convert_int_sat(-1.0f);
        value ^= convert_int_sat(-1.0f);
    }
}
