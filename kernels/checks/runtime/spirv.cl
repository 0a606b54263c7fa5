// The lines above are a SPIR-V module, which defines this kernel.
kernel void compute(global uint *out, global const uint *a, global const uint *b, uint items);
