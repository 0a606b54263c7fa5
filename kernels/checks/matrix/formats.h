/* The number formats of matrix units, and how to draw operands in them. */
#pragma once

#include "common/case/type.h"

/* The kernel's arguments of the same names: see multiply.cl. */
typedef struct {
    uint64_t varied, fixed, shared, addend_varied, addend_fixed;
} OperandBits;

typedef struct {
    unsigned width, fraction_bits; /* of an element of A and B; an integer has no fraction */
    Type sum_type;                 /* of D */
    /* `exact` gives sums that no hardware needs to round, and that are never zero, whose sign would be in
     * doubt. `random` gives all magnitudes. */
    OperandBits exact, random;
} MatrixFormat;

extern const MatrixFormat format_fp16, format_bf16, format_tf32, format_fp64, format_int8, format_fp8;

/* TYPE_UINT or TYPE_ULONG. */
Type format_word(const MatrixFormat *format);
/* Of element `index` in a word. It must be a normal number or an integer. */
double format_value(const MatrixFormat *format, uint64_t word, unsigned index);
