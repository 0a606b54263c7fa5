// Loading the element again after the barrier, to save keeping it, would get the new value.
kernel void stale_private_load(global uint *out, global const uint *in) {
    uint item = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint words[5] = {1};
    short loaded = words[item % 5];
    barrier(CLK_LOCAL_MEM_FENCE);
    words[item % 5] = 0x1234;
    out[0] = words[1] ^ (uint)loaded;
}
