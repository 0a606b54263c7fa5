#include "harness/device_tally.cl"

// A pattern gives each 8-byte word a value from its address. memory/sweep.c has the same rules.
ulong2 pattern_at(ulong address, uint kind, ulong seed, ulong inversion) {
    ulong2 at = (ulong2)(address, address + 8), value;
    if (kind == 0) {
        value = at;
    } else if (kind == 1) {
        value = seed;
    } else if (kind == 2) {
        value = (ulong2)(1) << ((at >> 3) + seed);
    } else {
        value = (at ^ seed) * 0x9e3779b97f4a7c15UL;
        value ^= value >> 32;
    }
    return value ^ inversion;
}

// Stores are fastest one pair of words to an item.
kernel void write_pattern(global ulong2 *memory, ulong base, uint kind, ulong seed, ulong inversion) {
    uint pair = get_global_id(0);
    memory[pair] = pattern_at(base + 16 * (ulong)pair, kind, seed, inversion);
}

// Pairs for each item, as in memory/sweep.c. All are loaded before the group first waits.
#define VERIFY_RUN 2

// With `inverts`, each word is complemented as soon as it has been read, as in a march test.
kernel void verify_pattern(global Tally *tally, global ulong2 *memory, ulong base, uint kind, ulong seed,
                           ulong inversion, ulong planted, uint descends, uint inverts) {
    local uint group_compared;
    uint size = get_local_size(0),
         group = descends ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
    uint first = group * size * VERIFY_RUN + get_local_id(0), compared = 0;
    ulong2 loaded[VERIFY_RUN];
#pragma unroll
    for (uint step = 0; step < VERIFY_RUN; step++)
        loaded[step] = memory[first + step * size];
    if (get_local_id(0) == 0)
        group_compared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = 0; step < VERIFY_RUN; step++) {
        uint pair = first + step * size;
        ulong address = base + 16 * (ulong)pair;
        ulong2 actual = loaded[step], expected = pattern_at(address, kind, seed, inversion);
        if ((actual.x ^ expected.x) | (actual.y ^ expected.y))
            for (uint word = 0; word < 2; word++)
                tally_compare(tally, planted, address + 8 * word, word ? expected.y : expected.x,
                              word ? actual.y : actual.x);
        if (inverts)
            memory[pair] = ~expected;
        compared += 2;
    }
    // A global atomic for every item would cost a tenth of the bandwidth.
    atomic_add(&group_compared, compared);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        tally_count(tally, get_group_id(0), group_compared);
}
