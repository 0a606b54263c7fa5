#include "support/streams.cl"

// Each item keeps HELD words in registers, and each of them waits there while all the others are read.
kernel void stream_registers(STREAM_PARAMETERS) {
    BEGIN_STREAM;
    uint held[HELD];
#pragma unroll
    for (uint i = 0; i < HELD; i++)
        held[i] = counter * (2 * i + 1);
    FOR_EACH_STEP {
        uint fresh = random_word(counter, key, 0);
#pragma unroll
        for (uint i = 0; i < HELD; i++) {
            DIGEST(0, held[i]);
            held[i] = held[i] * 0x9e3779b1u + fresh;
        }
    }
    END_STREAM;
}
