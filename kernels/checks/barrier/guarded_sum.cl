// As in a tiled convolution: only items within bounds start, add to and store a sum, under the same test
// each time, while all of them pass the barriers.
kernel void guarded_sum(global uint *out, global const uint *in, int a, int b) {
    GROUP_ARRAY(slots);
    int me = get_local_id(AXIS), item = GROUP * (int)get_group_id(AXIS) + me;
    uint sum;
    if (a - 1 - item >= 0 && b - 1 - me >= 0)
        sum = 0;
    for (int tile = 0; tile < 3; tile++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        slots[me] = in[item] >> tile;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (a - 1 - item >= 0 && b - 1 - me >= 0)
            for (int tap = 0; tap < 5; tap++)
                sum += slots[(me + tap) % GROUP];
    }
    if (a - 1 - item >= 0 && b - 1 - me >= 0)
        out[item] = sum;
}
