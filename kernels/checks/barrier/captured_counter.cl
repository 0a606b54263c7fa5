// A counter that is the same for all items is copied, on different trips, to a variable that is not. Two
// more variables trade places on each trip.
kernel void captured_counter(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    uint older = 1, newer = in[item];
    int found = -1;
    for (int trip = 0; trip < a; trip++) {
        if (in[item] % b == trip)
            found = trip;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint next = older + 2 * newer;
        older = newer;
        newer = next;
    }
    out[item] = found;
    out[get_global_size(AXIS) + item] = older;
}
