// The group fills its local memory, and each item reads back words that another wrote: first a pattern that
// differs from group to group, then its complement. Any one wrong bit changes an item's digest.
kernel void sweep_local(global uint *digests, local uint *memory, uint words, uint seed) {
    uint me = get_local_id(0), size = get_local_size(0), digest = 0;
    for (uint pass = 0; pass < 2; pass++) {
        for (uint word = me; word < words; word += size)
            memory[word] = ((word + (uint)get_group_id(0) * words) * 0x9e3779b1u ^ seed) ^ -pass;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint word = size - 1 - me; word < words; word += size)
            digest = digest * 31 + memory[word];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    digests[get_global_id(0)] = digest;
}
