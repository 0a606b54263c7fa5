#include "support/streams.cl"
#ifdef MEMORY_LOADS
#include "memory/sweep.cl"
#endif

// Full load, with every result digested. A step has matrix work if the variant brings a MULTIPLY, and has
// FMA_TURNS multiply-adds on each of 8 chains and MEMORY_LOADS loads if it defines those.

// Both elements have a random sign and fraction, and lie from 1 to 2. A sum of 256 products of them then fits
// into a float, so nothing is rounded away.
#define BF16_PAIR(random) (((random)&0x807f807fu) | 0x3f803f80u)

kernel void stream_load(STREAM_PARAMETERS
#ifdef MEMORY_LOADS
                        ,
                        global Tally *tally, global const ulong2 *memory, uint pairs, ulong base, ulong seed,
                        ulong inversion, ulong planted
#endif
) {
    BEGIN_STREAM;
#ifdef MULTIPLY
    PREPARE_B;
#endif
#ifdef FMA_TURNS
    // x * x + c is chaotic for c near -2, so a wrong bit soon changes all the others.
    float8 chains = (float8)(1, 2, 3, 4, 5, 6, 7, 8) / 9 + (mix_bits(counter) >> 12) * 0x1p-24f;
#endif
#ifdef MEMORY_LOADS
    uint pair = get_global_id(0), stride = get_global_size(0), compared = 0;
#endif
    FOR_EACH_STEP {
#ifdef MULTIPLY
        uint a[16], fresh = random_word(counter, key, 0), of_sums = 0;
        float sums[SUM_WORDS];
#pragma unroll
        for (uint i = 0; i < 16; i++)
            a[i] = BF16_PAIR(fresh * (mix_bits(i + 1) | 1));
        MULTIPLY;
        // Multiplying by an odd number loses no bit.
#pragma unroll
        for (uint i = 0; i < SUM_WORDS; i++)
            of_sums = of_sums * 0x9e3779b1u + as_uint(sums[i]);
        DIGEST(FIELDS - 1, of_sums);
#endif
#ifdef MEMORY_LOADS
        // The loads are under way while the multiply-adds run.
        uint places[MEMORY_LOADS];
        ulong2 loaded[MEMORY_LOADS];
#pragma unroll
        for (uint i = 0; i < MEMORY_LOADS; i++) {
            loaded[i] = memory[places[i] = pair];
            pair += pair + stride < pairs ? stride : stride - pairs;
        }
#endif
#ifdef FMA_TURNS
#pragma unroll
        for (uint i = 0; i < FMA_TURNS; i++)
            chains = fma(chains, chains, (float8)(-1.96875f));
        uint4 of_chains = as_uint4(chains.lo) + as_uint4(chains.hi);
        DIGEST(0, of_chains.x + of_chains.y + of_chains.z + of_chains.w);
#endif
#ifdef MEMORY_LOADS
#pragma unroll
        for (uint i = 0; i < MEMORY_LOADS; i++) {
            ulong address = base + 16 * (ulong)places[i];
            ulong2 actual = loaded[i], expected = pattern_at(address, 3, seed, inversion);
            actual.x ^= i == 0 && step == 0 && address == planted;
            if ((actual.x ^ expected.x) | (actual.y ^ expected.y))
                for (uint word = 0; word < 2; word++)
                    tally_compare(tally, planted, address + 8 * word, word ? expected.y : expected.x,
                                  word ? actual.y : actual.x);
            compared += 2;
        }
#endif
    }
#ifdef MEMORY_LOADS
    tally_count(tally, get_global_id(0), compared);
#endif
    END_STREAM;
}
