// Two nested loops hold two conditional barriers, and a third follows. The sums show code that ran twice.
kernel void conditional_in_loops(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    for (uint outer = 0; outer < 2; outer++)
        for (uint inner = 0; inner < 3; inner++) {
            out[item] = 3 * out[item] + outer;
            if (b > a)
                barrier(CLK_LOCAL_MEM_FENCE);
            if (a > 0)
                barrier(CLK_LOCAL_MEM_FENCE);
            out[get_global_size(AXIS) + item] += in[item] + inner;
        }
    if (a > 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}
