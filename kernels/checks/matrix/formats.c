#include "kernels/checks/matrix/formats.h"

#include <math.h>

/* Exact elements lie from 2 to 8 and have five bits of fraction, so products are multiples of 2^-8. An addend
 * is an odd multiple of 2^-9, and a sum needs at most 20 bits. */
#define EXACT_FLOAT_ADDEND 0x807fc000, 0x40002000
#define RANDOM_FLOAT_ADDEND 0x83ffffff, 0x3c000000

const MatrixFormat format_fp16 = {16,
                                  10,
                                  TYPE_FLOAT,
                                  {0x87e087e0, 0x40004000, 0, EXACT_FLOAT_ADDEND},
                                  {0x87ff87ff, 0, 0x78007800, RANDOM_FLOAT_ADDEND}};
const MatrixFormat format_bf16 = {16,
                                  7,
                                  TYPE_FLOAT,
                                  {0x80fc80fc, 0x40004000, 0, EXACT_FLOAT_ADDEND},
                                  {0x81ff81ff, 0, 0x7e007e00, RANDOM_FLOAT_ADDEND}};
const MatrixFormat format_tf32 = {32,
                                  23,
                                  TYPE_FLOAT,
                                  {0x80fc0000, 0x40000000, 0, EXACT_FLOAT_ADDEND},
                                  {0x81ffe000, 0, 0x7e000000, RANDOM_FLOAT_ADDEND}};
/* E4M3. Hopper keeps only about 14 bits of its sums, so the exact elements are 2, 3, 4 and 6, and the addends
 * 2.5 and 3.5. */
const MatrixFormat format_fp8 = {8,
                                 3,
                                 TYPE_FLOAT,
                                 {0x8c8c8c8c, 0x40404040, 0, 0x80400000, 0x40200000},
                                 {0x8f8f8f8f, 0, 0x70707070, RANDOM_FLOAT_ADDEND}};
const MatrixFormat format_fp64 = {
    64,
    52,
    TYPE_DOUBLE,
    {0x801fffff00000000, 0x4000000000000000, 0, 0x800fffffffffe000, 0x4000000000001000},
    {0x803fffffffffffff, 0, 0x7fc0000000000000, 0x807fffffffffffff, 0x3f80000000000000}};
const MatrixFormat format_int8 = {
    8, 0, TYPE_INT, {0xffffffff, 0, 0, 0x3fffffff, 0}, {0xffffffff, 0, 0, 0xffffffff, 0}};

Type format_word(const MatrixFormat *format) {
    return format->width == 64 ? TYPE_ULONG : TYPE_UINT;
}

double format_value(const MatrixFormat *format, uint64_t word, unsigned index) {
    uint64_t bits = word >> index * format->width, one = UINT64_C(1) << format->fraction_bits;
    if (!format->fraction_bits)
        return (double)type_extend(TYPE_CHAR, bits);
    unsigned exponent_bits = format->width - 1 - format->fraction_bits;
    int exponent = (int)(bits >> format->fraction_bits & ((1u << exponent_bits) - 1)),
        bias = (1 << (exponent_bits - 1)) - 1;
    double magnitude =
        ldexp((double)(one | (bits & (one - 1))), exponent - bias - (int)format->fraction_bits);
    return bits >> (format->width - 1) & 1 ? -magnitude : magnitude;
}
