// Operands that are pure functions of a counter and a key. The host compiles this file too, so that it can
// name the operands of any step.

uint mix_bits(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

// Word n of a step. All the words of one step share the costly part.
uint random_word(uint counter, uint key, uint n) {
    uint x = (mix_bits(counter) ^ mix_bits(key + n)) * (mix_bits(n + 1) | 1);
    return x ^ x >> 15;
}

ulong random_bits(uint width, uint counter, uint key, uint n) {
    ulong low = random_word(counter, key, 2 * n);
    return width == 64 ? (ulong)random_word(counter, key, 2 * n + 1) << 32 | low : low >> (32 - width);
}

// Half of them fill the width, and the others have every length.
ulong integer_operand(uint width, uint counter, uint key, uint n) {
    uint choice = mix_bits(counter) >> 7 * (n & 3);
    return random_bits(width, counter, key, n) >> (choice & 64 ? choice & (width - 1) : 0);
}

// Operand 0 has any bits. Operand 1 lies around 1 and operand 2 around operand 0, so that sums and products
// depend on all their operands; how far around changes with each step. Operand 3 is from 2^-8 to 2^8.
ulong float_operand(uint width, uint fraction_bits, uint counter, uint key, uint n) {
    ulong first = random_bits(width, counter, key, 0), random = random_bits(width, counter, key, n);
    ulong sign = (ulong)1 << (width - 1), one = (sign >> 1) - ((ulong)1 << fraction_bits);
    uint exponent_bits = width - 1 - fraction_bits;
    uint spread = fraction_bits + (n == 3 ? 4 : 1 + ((mix_bits(counter) >> 24) * exponent_bits >> 8));
    ulong reach = (ulong)1 << (spread - 1),
          near = (n == 2 ? first : one) + (random & (2 * reach - 1)) - reach;
    return n == 0 ? first : (near & (sign - 1)) | (random & sign);
}
