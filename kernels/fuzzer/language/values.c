#include "kernels/fuzzer/language/values.h"

#include "common/case/data.h"

uint64_t values_draw_floating(Random *random, Type type, unsigned bits) {
    uint64_t limit = UINT64_C(1) << random_between(random, 1, bits < 53 ? bits : 53);
    double size = (double)random_between(random, 0, limit);
    return type_from_double(type, random_next(random) & 1 ? -size : size);
}

uint64_t values_draw(Random *random, Type type) {
    if (type_is_float(type))
        return values_draw_floating(random, type, FLOAT_VARIABLE_BITS);
    uint64_t bits = random_next(random), nudge = random_between(random, 0, 2) - 1;
    uint64_t power = UINT64_C(1) << random_between(random, 0, type_bits(type) - 1);
    const uint64_t choices[] = {
        bits % 8,     bits % 8,      bits % 100,    -(bits % 8), type_lowest(type) + nudge,
        nudge,        power + nudge, nudge - power, bits,        random_mix(bits),
        bits % power,
    };
    return choices[random_between(random, 0, COUNT_OF(choices) - 1)] & type_mask(type);
}

uint64_t values_initial(const Variable *variable, size_t cell) {
    Type type = variable->layout.type.scalar;
    if (variable->space == SPACE_OUTPUT)
        return POISON & type_mask(type);
    return variable->value ? values_draw(&(Random){hash_number(variable->value, cell)}, type) : 0;
}
