// Pointers to an item's own variables are taken before a barrier, kept in an array, and used after it.
kernel void private_pointer(global uint *out, global const uint *in, int a, int b) {
    size_t item = get_global_id(AXIS);
    uint single = in[item], several[4] = {1, 2, 3, item};
    uint *pointers[2] = {&single, &several[in[item] % 4]};
    uint *chosen = pointers[(item + a) % 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    *chosen += 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    *pointers[b] *= 3;
    out[item] = single;
    out[get_global_size(AXIS) + item] = several[0] + 5 * several[1] + 25 * several[2] + 125 * several[3];
}
