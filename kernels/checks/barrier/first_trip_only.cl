// The second test of the loop never fails, but keeps the compiler from counting the trips.
kernel void first_trip_only(global uint *out, global const uint *in) {
    uint toggle = 1;
    for (uint trip = 0, left = in[7]; left-- && trip < 2; trip++) {
        if (trip < 1)
            barrier(CLK_LOCAL_MEM_FENCE);
        out[0] = toggle;
        toggle ^= 1;
    }
}
