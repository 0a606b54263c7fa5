#include "support/operands.cl"

#ifdef HEATS_WITH_MATRICES
// Draws as much power as it can, to warm the card for the launch after it. Nothing reads its results.
kernel void heat(global float *sink, global uint *steps_done, uint steps, uint key) {
    uint item = get_global_id(0), step = 0;
    float16 chains =
        (float16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16) / 17 + (item & 255) * 0x1p-12f;
    float total = 0;
#if HEATS_WITH_MATRICES
    uint a[8], b[8];
    float sums[8][4] = {{0}};
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        a[i] = (random_word(item, key, i) & 0x81ff81ffu) | 0x3e003e00u;
        b[i] = (random_word(item, key, 8 + i) & 0x81ff81ffu) | 0x3e003e00u;
    }
#endif
#pragma unroll 1
    for (; step < steps; step++) {
        chains = mad(chains, chains, (float16)(-1.96875f));
#if HEATS_WITH_MATRICES
#pragma unroll
        for (uint i = 0; i < 8; i++)
            __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, "
                             "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                             : "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
                             : "r"(a[i % 2 * 4]), "r"(a[i % 2 * 4 + 1]), "r"(a[i % 2 * 4 + 2]),
                               "r"(a[i % 2 * 4 + 3]), "r"(b[i % 4 * 2]), "r"(b[i % 4 * 2 + 1]));
#endif
    }
#if HEATS_WITH_MATRICES
#pragma unroll
    for (uint i = 0; i < 8; i++)
        total += sums[i][0] + sums[i][1] + sums[i][2] + sums[i][3];
#endif
    sink[item] = total + dot(chains.lo.lo + chains.lo.hi, chains.hi.lo + chains.hi.hi);
    if (get_local_id(0) == 0)
        atomic_add(steps_done, step);
}
#endif
