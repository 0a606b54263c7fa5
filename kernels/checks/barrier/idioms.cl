// What real kernels do with barriers. Each group works on its own run of `in` and `out`.

// A bitonic sort; the local size is a power of two.
kernel void sort(global uint *out, global const uint *in, local uint *keys) {
    uint me = get_local_id(0);
    keys[me] = in[get_global_id(0)];
    for (uint run = 2; run <= get_local_size(0); run *= 2)
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (me & gap)
                continue;
            uint first = keys[me], second = keys[me + gap];
            if ((first > second) == !(me & run)) {
                keys[me] = second;
                keys[me + gap] = first;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = keys[me];
}

// An exclusive scan that sums up a tree and hands the sums down again; the local size is a power of two.
kernel void tree_scan(global uint *out, global const uint *in, local uint *sums) {
    uint me = get_local_id(0), size = get_local_size(0);
    sums[me] = in[get_global_id(0)];
    for (uint gap = 1; gap < size; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = 2 * gap * (me + 1) - 1;
        if (right < size)
            sums[right] += sums[right - gap];
    }
    if (me == 0)
        sums[size - 1] = 0;
    for (uint gap = size / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = 2 * gap * (me + 1) - 1;
        if (right < size) {
            uint left_sum = sums[right - gap];
            sums[right - gap] = sums[right];
            sums[right] += left_sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sums[me];
}

// A 2-D group turns its tile over. The groups lie along the second dimension.
kernel void transpose(global uint *out, global const uint *in, local uint *tile) {
    size_t x = get_local_id(0), y = get_local_id(1), width = get_local_size(0), height = get_local_size(1);
    size_t item = get_global_id(1) * width + x;
    tile[x * height + y] = in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[y * width + x];
}

// Items trade through global memory, then through local memory, with each kind of fence.
kernel void global_exchange(global uint *out, global const uint *in, local uint *slots) {
    size_t me = get_local_id(0), size = get_local_size(0), item = get_global_id(0);
    global uint *ours = out + (item - me);
    // Outside the loop, where a CPU's driver may add barriers of its own.
    ours[size - 1 - me] = in[item - me + size - 1 - me];
    barrier(CLK_GLOBAL_MEM_FENCE);
    ours[me] = ~ours[me];
    for (uint turn = 0; turn < TURNS; turn++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        uint value = 3 * ours[me] + ours[size - 1 - me];
        slots[(me + 1) % size] = value;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        value = slots[me];
        barrier(CLK_LOCAL_MEM_FENCE);
        ours[me] = value;
    }
}
