#include "support/streams.cl"

// Each step draws operands, and digests the result of every operation in the variant's list OPERATIONS. No
// result is an operand, so none can round away or hide another. operands.cl says what x, y, z and w are; n is
// an integer.
#if FRACTION_BITS == 0
#define OPERAND(number) (WORD) integer_operand(WORD_BITS, counter, key, number)
#elif FRACTION_BITS == 10
#define OPERAND(number)                                                                                      \
    (uint)(float_operand(16, 10, counter, key, number) | float_operand(16, 10, counter, ~key, number) << 16)
#else
#define OPERAND(number) (WORD) float_operand(WORD_BITS, FRACTION_BITS, counter, key, number)
#endif

#ifdef HALVES_IN_PTX
// NVIDIA's driver lacks cl_khr_fp16. Each of these works on a pair of halves.
uint add_f16x2(uint a, uint b) {
    __asm__("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

uint mul_f16x2(uint a, uint b) {
    __asm__("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

uint fma_f16x2(uint a, uint b, uint c) {
    __asm__("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}
#endif

#ifdef SHUFFLES_IN_PTX
// NVIDIA's driver has no sub-groups.
uint shfl_idx(uint value, uint lane) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(lane));
    return value;
}

uint shfl_bfly(uint value, uint mask) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(mask));
    return value;
}

uint vote_ballot(uint vote) {
    __asm__ volatile("{ .reg .pred yes; setp.ne.u32 yes, %0, 0; vote.sync.ballot.b32 %0, yes, 0xffffffff; }"
                     : "+r"(vote));
    return vote;
}
#endif

#ifdef STORES_HALVES
uint float_to_half(float value) {
    ushort bits = 0;
    vstore_half_rte(value, 0, (private half *)&bits);
    return bits;
}

float half_to_float(ushort bits) {
    return vload_half(0, (private half *)&bits);
}
#endif

kernel void stream_operations(STREAM_PARAMETERS) {
#ifdef USES_ATOMICS
    // Each item has a cell of its own, since the order in which items reach a shared one is not defined.
    local uint cells[256];
    volatile local uint *cell = &cells[get_local_id(0)];
    *cell = 0;
#endif
    BEGIN_STREAM;
    FOR_EACH_STEP {
        T x = AS_T(OPERAND(0)), y = AS_T(OPERAND(1)), z = AS_T(OPERAND(2)), w = AS_T(OPERAND(3));
        WORD n = (WORD)integer_operand(WORD_BITS, counter, key, 4);
        OPERATIONS
    }
    END_STREAM;
}
