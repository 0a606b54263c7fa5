// The element is chosen at run time, so the whole array must outlast the barrier.
kernel void large_private_array(global uint *out, global const uint *in, uint stride) {
    uint item = get_global_id(0), kept[WORDS];
    for (uint word = 0; word < WORDS; word++)
        kept[word] = in[word] ^ item;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = kept[item * stride % WORDS];
}
