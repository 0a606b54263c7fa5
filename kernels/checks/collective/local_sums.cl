// Sums over a group of any size through local memory, as OpenCL C 1.2 must write them.

kernel void local_reduce(global uint *out, global const uint *in, local uint *sums) {
    uint me = get_local_id(0);
    sums[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint alive = get_local_size(0); alive > 1; alive = (alive + 1) / 2) {
        uint partner = me + (alive + 1) / 2;
        if (partner < alive)
            sums[me] += sums[partner];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[0];
}

kernel void local_scan(global uint *out, global const uint *in, local uint *sums) {
    uint me = get_local_id(0);
    sums[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        uint earlier = me >= reach ? sums[me - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[me] += earlier;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[me];
}
