#ifndef WAIT
#define WAIT barrier
#endif

// In each round every item takes a value from the far side of its group, which another warp has just stored.
kernel void local_exchange(global uint *out, global const uint *in, local uint *slots, uint rounds) {
    uint me = get_local_id(0), size = get_local_size(0), value = in[get_global_id(0)];
    for (uint turn = 0; turn < rounds; turn++) {
        slots[me] = value;
        WAIT(CLK_LOCAL_MEM_FENCE);
        value = 3 * value + slots[(size - 1 - me + turn) % size];
        WAIT(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = value;
}
