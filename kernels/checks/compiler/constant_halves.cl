// Both halves are constants, though only an optimiser knows that of the first.
kernel void constant_halves(global long4 *out) {
    out[0] = (long4)(convert_long2((uint2)(0u)) % (long2)(25L), convert_long2((uint2)(1u)));
}
