// Barriers sit two calls deep, behind an early return, and in the middle of an expression.
static uint take_from(local uint *slots, uint value, size_t other) {
    slots[get_local_id(AXIS)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = slots[other % GROUP];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

static uint blend_with(local uint *slots, uint value, int distance) {
    if (distance == 0)
        return ~value;
    return 3 * value + take_from(slots, value, get_local_id(AXIS) + distance);
}

kernel void helper_calls(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    size_t item = get_global_id(AXIS);
    uint value = blend_with(slots, in[item], b);
    for (int distance = 0; distance < a; distance++)
        value ^= blend_with(slots, value + 1, distance);
    out[item] = value;
}
