// There is no barrier here, but a CPU's driver may add its own to a loop of equal length for all items, to
// run them side by side. That is wrong if only some enter the loop, or some leave it early.
kernel void divergent_loop(global uint *out, global const uint *in, int a, int b) {
    size_t me = get_local_id(AXIS), item = get_global_id(AXIS);
    uint value = in[item];
    if (me >= b)
        for (int trip = 0; trip < a; trip++)
            value = 3 * value + in[trip];
    for (int trip = 0; trip < a; trip++) {
        out[item] += value;
        if (in[item] % 8 == trip)
            return;
        value ^= in[trip];
    }
    out[get_global_size(AXIS) + item] = value;
}
