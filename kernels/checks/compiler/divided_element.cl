// The index keeps the array in memory, so the quotient must be stored there.
kernel void divided_element(global int2 *out) {
    uint item = get_global_id(0);
    int2 pairs[4] = {(int2)(2), convert_int2((short2)(12345)) / (int2)(7), (int2)(3), (int2)(4)};
    out[item] = pairs[item];
}
