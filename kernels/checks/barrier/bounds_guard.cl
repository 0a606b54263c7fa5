// The barrier is under a test of the global id, which each group passes or fails as one.
kernel void bounds_guard(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t place = get_global_id(AXIS) + 1;
    if (place <= a) {
        slots[get_local_id(AXIS)] = in[place - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place - 1 >= b) {
            out[get_global_size(AXIS) + place - 1] = place;
            return;
        }
        out[place - 1] = slots[GROUP - 1 - get_local_id(AXIS)] + place;
    }
}
