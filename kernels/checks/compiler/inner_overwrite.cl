// Every item but the first enters the inner loop, which overwrites what the branch has just assigned.
kernel void inner_overwrite(global uint *out, global const uint *in) {
    uint item = get_global_id(0), value = 1, limit = in[8];
    int spare = 0;
    for (int trip = 0, left = limit; left-- && trip < 3; trip++) {
        if (value % 3) {
            spare = 18;
            value = 0x7fffe;
        }
        for (long step = 0, steps_left = limit; steps_left-- && step < item; step++)
            value = spare;
    }
    out[item] = value;
}
