// A CPU's driver must save every item's values at the barrier, and a GPU's must find registers for them.
#define FOUR(step, j) step(j) step(j + 1) step(j + 2) step(j + 3)
#if UNROLLED
#define SIXTEEN(step) FOUR(step, 0) FOUR(step, 4) FOUR(step, 8) FOUR(step, 12)
#else
#define SIXTEEN(step)                                                                                        \
    for (int j = 0; j < 16; j++) {                                                                           \
        step(j)                                                                                              \
    }
#endif

#define LOAD(j)                                                                                              \
    if (first + j < ELEMENTS)                                                                                \
        kept[j] = in[first + j];
#define STORE(j)                                                                                             \
    if (first + j < ELEMENTS)                                                                                \
        out[first + j] = kept[j];

kernel void keep_across_barrier(global long *out, global const long *in) {
    size_t first = 16 * get_global_id(0);
    long kept[16];
    SIXTEEN(LOAD)
    barrier(CLK_LOCAL_MEM_FENCE);
    SIXTEEN(STORE)
}
