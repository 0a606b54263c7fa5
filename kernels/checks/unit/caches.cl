#include "support/streams.cl"

// Both tables are small enough to stay in a compute unit's own caches, and their sizes are powers of two.
kernel void stream_caches(STREAM_PARAMETERS, global const uint *table, uint table_size,
                          constant uint *constants, uint constant_count) {
    BEGIN_STREAM;
    FOR_EACH_STEP {
        // Neighbouring items read neighbouring words of the table and the same constant, as caches like it.
        uint place = mix_bits(start + step);
        DIGEST(0, table[(place + (uint)get_local_id(0)) & (table_size - 1)]);
        DIGEST(1, constants[place & (constant_count - 1)]);
    }
    END_STREAM;
}
