// The butterfly of an FFT, twice, with a barrier between. A compiler may share the product of the two halves,
// or fold the minus sign into an instruction.
void butterfly(T *upper, T *lower, T twiddle) {
    T start = *upper;
    *upper = fma(twiddle, *lower, start);
    *lower = fma(-twiddle, *lower, start);
}

kernel void fma_pair(global T *out, global const T *in) {
    size_t item = get_global_id(0);
    T upper = in[item], lower = in[ITEMS + item], twiddle = in[2 * ITEMS + item];
    butterfly(&upper, &lower, twiddle);
    barrier(CLK_LOCAL_MEM_FENCE);
    butterfly(&upper, &lower, twiddle);
    out[item] = upper;
    out[ITEMS + item] = lower;
}
