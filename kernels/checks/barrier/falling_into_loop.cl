// Each group is one item, so it takes a case as a whole.
kernel void falling_into_loop(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    out[item] = 0;
    switch (item) {
    case 0:
        break;
    case 1:
        out[item] = 10;
        barrier(CLK_LOCAL_MEM_FENCE);
    // fall through
    default:
        for (uint trip = 0; trip < in[item]; trip++)
            out[item] += trip ? 21 : 1;
    }
    out[item] += 10;
}
