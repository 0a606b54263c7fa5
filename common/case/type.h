/* The scalar types of OpenCL C. A value of any of them travels as its bits, zero-extended to 64. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_COUNT,
} Type;

typedef struct {
    char text[64];
} ValueText;

const char *type_name(Type type);
size_t type_size(Type type);
unsigned type_bits(Type type);
/* All of the type's bits set. */
uint64_t type_mask(Type type);
bool type_is_float(Type type);
bool type_is_signed(Type type);
/* The bits of an integer type's extremes. */
uint64_t type_lowest(Type type);
uint64_t type_highest(Type type);
/* The integer type of that many bytes. */
Type type_integer(size_t size, bool is_signed);

uint64_t type_load(Type type, const void *array, size_t index);
void type_store(Type type, void *array, size_t index, uint64_t bits);

/* An integer's bits, sign-extended if the type is signed. */
int64_t type_extend(Type type, uint64_t bits);
/* The exact value of a floating type's bits. */
double type_to_double(Type type, uint64_t bits);
/* The bits of the floating type's nearest value, ties to even. */
uint64_t type_from_double(Type type, double value);
bool type_is_nan(Type type, uint64_t bits);
/* Unsigned ranks compare as the values do, with -0 just below +0 and NaNs outside the infinities. */
uint64_t type_rank(Type type, uint64_t bits);
/* For a message: "7", "0x100000000 (4294967296)", "1.5 (0x3fc00000)". */
ValueText type_format(Type type, uint64_t bits);
