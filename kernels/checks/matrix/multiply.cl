#include "support/streams.cl"

// Each step draws an item's words of the matrices A, B and D, adds A times B to D with the variant's
// MULTIPLY, and digests D. So no sum can round an earlier wrong bit away.

// NVIDIA's mma, named for the words of A, B and D. The instruction takes untyped registers.
#define MMA_1_1_2(code, kind)                                                                                \
    __asm__ volatile(code " {%0, %1}, {%2}, {%3}, {%0, %1};"                                                 \
                     : "+" kind(d[0]), "+" kind(d[1])                                                        \
                     : kind(a[0]), kind(b[0]))
#define MMA_2_1_4(code)                                                                                      \
    __asm__ volatile(code " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"                             \
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                        \
                     : "r"(a[0]), "r"(a[1]), "r"(b[0]))
#define MMA_4_2_4(code)                                                                                      \
    __asm__ volatile(code " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                 \
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                        \
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

// AMD's and Intel's functions take and return vectors.
#define VECTOR_2(words) ((uint2)(words[0], words[1]))
#define VECTOR_4(words) vload4(0, words)
#define VECTOR_8(words) vload8(0, words)
#define SET_D(count, value) vstore##count(as_uint##count(value), 0, d)

#ifndef KERNEL_ATTRIBUTES
#define KERNEL_ATTRIBUTES
#endif

// An element keeps the bits `varied` of its own random word, has the bits `fixed`, and takes the bits
// `shared` from a byte that is the same for its whole matrix. matrix/reference.c has the same rules.
KERNEL_ATTRIBUTES
kernel void stream_products(STREAM_PARAMETERS, WORD varied, WORD fixed, WORD shared, WORD addend_varied,
                            WORD addend_fixed) {
#ifdef USES_TILE
    local uint tile[256] __attribute__((aligned(128)));
#endif
    BEGIN_STREAM;
    FOR_EACH_STEP {
        // In most steps B is as far below 1 as A is above it, so that neither the product nor D swamps the
        // other.
        uint bytes = mix_bits(start + step), of_a = bytes & 255,
             of_b = (step % 4 ? ~bytes : bytes >> 8) & 255;
        // Some instructions need the same A and B in two lanes.
        uint own = counter - ((uint)get_local_id(0) & TWIN_LANE) * steps;
        WORD every_byte = ~(WORD)0 / 255, a[A_WORDS], b[B_WORDS], d[D_WORDS];
#pragma unroll
        for (uint i = 0; i < A_WORDS; i++)
            a[i] = (random_bits(WORD_BITS, own, key, i) & varied) | fixed | (of_a * every_byte & shared);
#pragma unroll
        for (uint i = 0; i < B_WORDS; i++)
            b[i] = (random_bits(WORD_BITS, own, key, 8 + i) & varied) | fixed | (of_b * every_byte & shared);
#pragma unroll
        for (uint i = 0; i < D_WORDS; i++)
            d[i] = (random_bits(WORD_BITS, counter, key, 16 + i) & addend_varied) | addend_fixed;
        MULTIPLY;
#pragma unroll
        for (uint i = 0; i < D_WORDS; i++)
            DIGEST(0, d[i]);
    }
    END_STREAM;
}
