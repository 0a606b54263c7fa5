// The whole kernel is under one guard in which the local id is negated. An item that gets through by mistake
// has a word of its own, so that the wrong output is the same every time.
kernel void reversed_guard(global uint *out, global const uint *in, int a, int b) {
    if (-1 * (int)get_local_id(AXIS) + a >= 0)
        out[b * (int)get_group_id(AXIS) + (int)get_local_id(AXIS)] = in[get_global_id(AXIS)] + a;
}
