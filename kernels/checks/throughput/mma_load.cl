// One step of matrix work with mma: each warp makes 8 sums of 16 products of 16 by 16 and 16 by 8 elements.
#define SUM_WORDS 32

#define PREPARE_B                                                                                            \
    uint b[32];                                                                                              \
    _Pragma("unroll") for (uint i = 0; i < 32; i++) b[i] = BF16_PAIR(random_word(get_local_id(0), key, i))

#define MULTIPLY                                                                                             \
    _Pragma("unroll") for (uint i = 0; i < SUM_WORDS; i++) sums[i] = 0;                                      \
    _Pragma("unroll") for (uint i = 0; i < 128; i++)                                                         \
        multiply_add(sums + i % 8 * 4, a + i / 32 * 4, b + (i + i / 8) % 16 * 2)

void multiply_add(float *d, const uint *a, const uint *b) {
    __asm__ volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
