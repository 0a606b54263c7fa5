#include "harness/device_tally.cl"

// x * x + c is chaotic for c near -2, so a wrong bit in any step changes the end result. V is 64 bytes of
// independent chains. Items start from one of a few classes, for which the host has followed every step.
#define FOUR(step) step step step step

kernel void iterate_fma(global uint *digests, global Tally *tally, global const V *starts,
                        global const uint *answers, uint classes, T c, uint rounds, ulong planted) {
    size_t item = get_global_id(0);
    V x = starts[item % classes];
    for (uint turn = 0; turn < rounds; turn++) {
        ROUND(x = fma(x, x, (V)(c));)
    }
    uint16 bits = as_uint16(x);
    uint8 eight = bits.lo + bits.hi;
    uint4 four = eight.lo + eight.hi;
    uint digest = four.x + four.y + four.z + four.w;
    digests[item] = digest;
    tally_compare(tally, planted, item, answers[item % classes], digest ^ (item == planted));
    tally_count(tally, item, 1);
}
