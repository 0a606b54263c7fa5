#include "support/streams.cl"

// Each item writes HELD words of local memory, and then reads those of another item.
kernel void stream_local_memory(STREAM_PARAMETERS, local uint *words) {
    uint items = get_local_size(0), item = get_local_id(0);
    BEGIN_STREAM;
    FOR_EACH_STEP {
        uint fresh = random_word(counter, key, 0), other = (item + step) % items;
#pragma unroll 4
        for (uint i = 0; i < HELD; i++)
            words[i * items + item] = fresh * (2 * i + 1);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (uint i = 0; i < HELD; i++)
            DIGEST(0, words[i * items + other]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    END_STREAM;
}
